//! The work of one step, as stages record it: dispatches, the buffers they need and their budgets.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use motes_core::Boundary;
use motes_core::step::Pace;

use crate::device::{Limits, STORAGE_BUFFERS};
use crate::fusion::Access;
use crate::link::Kernel;
use crate::shader::{LANES, Shader};
use crate::stages::tracers;
use crate::status::BUDGETS;

/// What a kernel without a long loop costs, in iterations for each thread.
const SHORT: u32 = 16;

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
    /// The steps in which it runs, if not all.
    pub pace: Option<Pace>,
    /// The most that any thread does, in iterations that cost about as much as the pull of one body on another.
    iterations: u32,
}

impl Dispatch {
    /// The kernel that ends every pass.
    pub fn seal() -> Self {
        let source = "@compute @workgroup_size(1) fn main() { status.seal = status.nonce; }";
        let (kernel, words) = Shader::plain(source).link("seal");
        Self { stage: "", kernel, words, groups: 1, counts: 0..=u32::MAX, pace: None, iterations: 0 }
    }

    /// A bound on its time, in iterations over all threads. A lone thread's long loop holds up the whole device.
    pub fn cost(&self, limits: &Limits) -> u64 {
        const LAUNCH: u64 = 4096;
        LAUNCH + u64::from(self.iterations) * u64::from((self.groups * LANES).max(limits.width))
    }
}

/// The last dispatch, while the next may still be fused with it.
#[derive(Debug)]
struct Open {
    shader: Shader,
    entry: String,
    access: Access,
}

/// The work of one step. Recording it touches no device, and cannot fail.
#[derive(Debug)]
pub struct Plan {
    pub limits: Limits,
    /// The most bodies that there can be while the plan is in use.
    pub most: u32,
    /// Whether [events](crate::stages::events) are wanted.
    pub logging: bool,
    /// The length of a body's row of [optional columns](crate::stages::extras).
    pub extra_words: u32,
    /// Where in that row the spin starts, if it has one.
    pub spin_word: Option<u32>,
    /// Likewise the push.
    pub push_word: Option<u32>,
    /// How many [springs](crate::stages::springs) there are when it is recorded.
    pub springs: u32,
    /// The box, and the [index](motes_core::step::Moment::index) of the moment at which the next stages see it.
    pub boundary: Option<Boundary>,
    pub moment: usize,
    /// Whether any body may be a [tracer](crate::stages::tracers).
    pub has_tracers: bool,
    /// What the next dispatches are timed as.
    pub stage: &'static str,
    pub dispatches: Vec<Dispatch>,
    /// The bytes that each buffer needs.
    pub buffers: BTreeMap<&'static str, u64>,
    /// The budgets in use, in the order of `status.needs`.
    pub budgets: Vec<&'static str>,
    grown: Budgets,
    counts: RangeInclusive<u32>,
    pace: Option<Pace>,
    open: Option<Open>,
}

impl Plan {
    pub fn new(limits: Limits, most: u32, grown: &Budgets) -> Self {
        Self {
            limits,
            most,
            logging: false,
            extra_words: 0,
            spin_word: None,
            push_word: None,
            springs: 0,
            boundary: None,
            moment: 0,
            has_tracers: false,
            stage: "",
            dispatches: Vec::new(),
            buffers: BTreeMap::new(),
            budgets: Vec::new(),
            grown: grown.clone(),
            counts: 0..=u32::MAX,
            pace: None,
            open: None,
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

    /// How many iterations to allow a loop in one dispatch, if this many are wanted.
    pub fn iterations(&self, wanted: u32) -> u32 {
        wanted.clamp(1, self.limits.iterations)
    }

    /// Runs a short kernel on at least this many threads.
    pub fn run(&mut self, shader: &Shader, entry: &str, threads: u32) {
        self.dispatch(shader, entry, threads, SHORT, Access::Any);
    }

    /// Runs a kernel whose threads each take up to this many [iterations](Dispatch::iterations).
    pub fn run_long(&mut self, shader: &Shader, entry: &str, threads: u32, iterations: u32) {
        self.dispatch(shader, entry, threads, iterations, Access::Any);
    }

    /// Runs a short kernel with a thread for each body, fused with its neighbours where that is safe.
    pub fn run_each(&mut self, shader: &Shader, entry: &str, access: Access) {
        self.dispatch(shader, entry, self.most, SHORT, access);
    }

    pub fn dispatch(
        &mut self,
        shader: &Shader,
        entry: &str,
        threads: u32,
        mut iterations: u32,
        access: Access,
    ) {
        let with_tracers = self.has_tracers.then(|| shader.clone().include(tracers::DECLARATIONS).clone());
        let shader = with_tracers.as_ref().unwrap_or(shader);
        let mut groups = threads.div_ceil(LANES).max(1);
        let fused = self.open.take().and_then(|open| {
            let access = open.access.then(access)?;
            let (shader, entry) = open.shader.fuse(&open.entry, shader, entry)?;
            Some(Open { shader, entry, access })
        });
        if let Some(earlier) = self.dispatches.pop_if(|_| fused.is_some()) {
            groups = groups.max(earlier.groups);
            iterations += earlier.iterations;
        }
        let (kernel, words) = match &fused {
            Some(Open { shader, entry, .. }) => shader.link(entry),
            None => shader.link(entry),
        };
        assert!(
            kernel.buffers.len() <= STORAGE_BUFFERS,
            "{entry} uses too many buffers: {:?}",
            kernel.buffers
        );
        let counts = self.counts.clone();
        self.dispatches.push(Dispatch {
            stage: self.stage,
            kernel,
            words,
            groups,
            counts,
            pace: self.pace,
            iterations,
        });
        let alone = || Open { shader: shader.clone(), entry: entry.into(), access };
        self.open = fused.or_else(|| (access != Access::Any).then(alone));
    }

    /// Records some work once, to run this many times in a row.
    pub fn repeat(&mut self, times: u32, record: impl FnOnce(&mut Self)) {
        let first = self.dispatches.len();
        self.apart(record);
        let once = self.dispatches.split_off(first);
        (0..times).for_each(|_| self.dispatches.extend_from_slice(&once));
    }

    /// Records work that the device skips unless the count of bodies, less the tracers, is then in a range.
    pub fn when_count(&mut self, counts: RangeInclusive<u32>, record: impl FnOnce(&mut Self)) {
        let most = self.most;
        if !self.has_tracers {
            self.most = most.min(*counts.end());
        }
        let outer = std::mem::replace(&mut self.counts, counts);
        self.apart(record);
        self.most = most;
        self.counts = outer;
    }

    /// Makes the next dispatches run only in the steps that are due, or with none in all.
    pub fn keep_pace(&mut self, pace: Option<Pace>) {
        self.end_fusion();
        self.pace = pace;
    }

    /// Keeps the next kernel out of the last dispatch.
    pub fn end_fusion(&mut self) {
        self.open = None;
    }

    fn apart(&mut self, record: impl FnOnce(&mut Self)) {
        self.end_fusion();
        record(self);
        self.end_fusion();
    }
}
