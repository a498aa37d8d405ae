//! The work of one step, as stages record it: dispatches, the buffers they need and their budgets.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::batch::BUDGETS;
use crate::device::Limits;
use crate::link::Kernel;
use crate::shader::{LANES, Shader};

/// About how many turns of a loop, over all threads, may pass between two chances for a watchdog to see
/// progress.
pub const MOST_WORK: u64 = 1 << 30;

/// How far each budget has had to grow, by name.
pub type Budgets = BTreeMap<&'static str, u32>;

/// One run of a kernel.
#[derive(Clone, Debug)]
pub struct Dispatch {
    pub stage: &'static str,
    pub kernel: Kernel,
    pub words: Vec<u32>,
    pub groups: u32,
    /// The counts of bodies at which it runs.
    pub counts: RangeInclusive<u32>,
    /// An estimate, in the units of [`MOST_WORK`].
    pub work: u64,
}

/// The work of one step. Recording it touches no device, and cannot fail.
#[derive(Debug)]
pub struct Plan {
    pub limits: Limits,
    /// The most bodies that there can be while the plan is in use.
    pub most: u32,
    /// Whether [events](crate::stages::events) are wanted.
    pub logging: bool,
    /// What the next dispatches are timed as.
    pub stage: &'static str,
    pub dispatches: Vec<Dispatch>,
    /// The bytes that each buffer needs.
    pub buffers: BTreeMap<&'static str, u64>,
    /// The budgets in use, in the order of `status.needs`.
    pub budgets: Vec<&'static str>,
    grown: Budgets,
    counts: RangeInclusive<u32>,
}

impl Plan {
    pub fn new(limits: Limits, most: u32, grown: &Budgets) -> Self {
        Self {
            limits,
            most,
            logging: false,
            stage: "",
            dispatches: Vec::new(),
            buffers: BTreeMap::new(),
            budgets: Vec::new(),
            grown: grown.clone(),
            counts: 0..=u32::MAX,
        }
    }

    /// Asks for the buffer that WGSL declares under this name. It holds whatever was last left in it.
    pub fn reserve(&mut self, name: &'static str, items: u32, item_bytes: u64) {
        let bytes = self.buffers.entry(name).or_default();
        *bytes = (*bytes).max(u64::from(items.max(1)) * item_bytes);
    }

    /// An amount that depends on the data, such as a depth or a count of pairs. Returns the present
    /// allowance, which starts at `least`.
    ///
    /// It defines `fn {name}_budget() -> u32` and `fn afford_{name}(amount: u32) -> bool`. If a kernel
    /// cannot afford an amount, no later dispatch runs, and the batch starts again with a larger allowance.
    pub fn budget(&mut self, shader: &mut Shader, name: &'static str, least: u32) -> u32 {
        let slot = self.budgets.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.budgets.push(name);
            self.budgets.len() - 1
        });
        assert!(slot < BUDGETS, "a step has more than {BUDGETS} budgets");
        let allowance = self.grown.get(name).map_or(least, |&grown| grown.max(least));
        shader.word(&format!("{name}_slot"), slot as u32).word(&format!("{name}_budget"), allowance);
        shader.include(&format!(
            "fn afford_{name}(amount: u32) -> bool {{ \
                return within_budget({name}_slot(), {name}_budget(), amount); }}"
        ));
        allowance
    }

    /// How many turns a loop may take in one dispatch that has a thread for each body.
    pub fn turns(&self) -> u32 {
        ((MOST_WORK / u64::from(self.most.max(1))) as u32).max(1024).min(self.limits.turns)
    }

    /// Runs a kernel on at least this many threads.
    pub fn run(&mut self, shader: &Shader, entry: &'static str, threads: u32) {
        self.run_long(shader, entry, threads, 16);
    }

    /// Runs a kernel whose threads each take about this many turns of a loop.
    pub fn run_long(&mut self, shader: &Shader, entry: &'static str, threads: u32, turns: u32) {
        let (kernel, words) = shader.link(entry);
        self.dispatches.push(Dispatch {
            stage: self.stage,
            kernel,
            words,
            groups: threads.div_ceil(LANES).max(1),
            counts: self.counts.clone(),
            work: u64::from(threads) * u64::from(turns),
        });
    }

    /// Records some work once, to run this many times in a row.
    pub fn repeat(&mut self, times: u32, record: impl FnOnce(&mut Self)) {
        let first = self.dispatches.len();
        record(self);
        let once = self.dispatches.split_off(first);
        (0..times).for_each(|_| self.dispatches.extend_from_slice(&once));
    }

    /// Records work that the device skips unless the count of bodies is then in a range.
    pub fn when_count(&mut self, counts: RangeInclusive<u32>, record: impl FnOnce(&mut Self)) {
        let most = self.most;
        self.most = most.min(*counts.end());
        let outer = std::mem::replace(&mut self.counts, counts);
        record(self);
        (self.most, self.counts) = (most, outer);
    }
}
