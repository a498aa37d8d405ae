//! A [`Plan`] made ready for a device, and the division of its steps into submissions.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::atomic::Ordering;

use bytemuck::{Pod, Zeroable};
use motes_core::Boundary;
use motes_core::step::{MOST_KICKS, Pace};

use crate::Error;
use crate::device::{Limits, Pipeline, Session};
use crate::plan::{Dispatch, Plan};
use crate::shader::LANES;
use crate::status::{Halt, Status};
use crate::storage::Storage;
use crate::submission::{self, Transfer};
use crate::timing::{self, StageTime, Stopwatch};

/// The most steps in a batch.
pub const MOST_STEPS: u64 = 256;
/// The most dispatches in a submission, and in a batch of several steps.
const MOST_CALLS: usize = 2048;
/// The words of WGSL's `Call` before its `words`.
const HEADER: usize = 8;

/// The vectors that hold a number for each [moment](motes_core::step::Moment) of a step.
pub const TIME_ROWS: usize = (MOST_KICKS + 1).div_ceil(4);

/// What differs between the steps of a batch. Its twin is in `prelude.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    pub index: u32,
    pub ends_slice: u32,
    pub number: u64,
    pub first_metal: u32,
    pub first_emitted: u32,
    pub emitted: u32,
    pub first_piece: u32,
    pub times: [[f32; 4]; TIME_ROWS],
    pub slides: [[f32; 4]; TIME_ROWS],
}

impl Frame {
    /// For work in which every moment is this time.
    pub fn still(time: f64, boundary: Option<Boundary>) -> Self {
        let [times, slides] = [time, boundary.map_or(0.0, |boundary| boundary.slide(time))]
            .map(|value| [[value as f32; 4]; TIME_ROWS]);
        Self { times, slides, ..Self::default() }
    }
}

/// What is measured of the work, by stage.
#[derive(Debug, Default)]
pub struct Meter {
    /// Present while stages are being timed.
    pub times: Option<Vec<StageTime>>,
    /// How often a dispatch had to run again.
    pub repeats: BTreeMap<&'static str, u64>,
}

#[derive(Debug)]
struct Call {
    stage: &'static str,
    pipeline: Pipeline,
    bindings: wgpu::BindGroup,
    groups: u32,
    row: u32,
    cost: u64,
    pace: Option<Pace>,
}

#[derive(Debug)]
pub struct Program {
    /// The names of `status.needs`.
    pub budgets: Vec<&'static str>,
    limits: Limits,
    calls: Vec<Call>,
    /// It ends each pass, and proves that the pass ran to its end.
    seal: Call,
    frames: wgpu::Buffer,
    status: wgpu::Buffer,
}

impl Program {
    /// Makes the plan's buffers and compiles its kernels.
    pub fn new(session: &mut Session, storage: &mut Storage, plan: Plan) -> Result<Self, Error> {
        for (name, &bytes) in &plan.buffers {
            storage.reserve(session, name, bytes)?;
        }
        let (stride, seal) = (session.uniform_stride, Dispatch::seal());
        let dispatches = || plan.dispatches.iter().chain([&seal]);
        let room = |dispatch: &Dispatch| (4 * (HEADER + dispatch.words.len())).next_multiple_of(stride);
        let usage = wgpu::BufferUsages::UNIFORM;
        let frames = session.buffer("frames", MOST_STEPS * stride as u64, usage);
        let uniforms = session.buffer("calls", dispatches().map(room).sum::<usize>() as u64, usage);
        let (mut calls, mut words) = (Vec::new(), Vec::new());
        for (index, dispatch) in (0..).zip(dispatches()) {
            let Dispatch { stage, ref kernel, groups, ref counts, pace, .. } = *dispatch;
            let row = groups.div_ceil(groups.div_ceil(plan.limits.row));
            let (start, per_step) = (4 * words.len(), plan.dispatches.len() as u32);
            let header: [_; HEADER] = [index, per_step, groups, row, *counts.start(), *counts.end(), 0, 0];
            words.extend(header.iter().chain(&dispatch.words));
            let uniform =
                [part(&frames, 0, size_of::<Frame>()), part(&uniforms, start, 4 * words.len() - start)];
            words.resize((start + room(dispatch)) / 4, 0u32);

            let stored = kernel.buffers.iter().map(|name| storage.get(name).as_entire_binding());
            let entries: Vec<_> = (uniform.into_iter().chain(stored).zip(0..))
                .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let pipeline = session.pipeline(kernel)?;
            let bindings = session.raw.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(&kernel.entry),
                layout: &pipeline.layout,
                entries: &entries,
            });
            let cost = dispatch.cost(&plan.limits);
            calls.push(Call { stage, pipeline, bindings, groups, row, cost, pace });
        }
        storage.pending.push(Transfer::upload(session, &uniforms, 0, bytemuck::cast_slice(&words))?);
        let (seal, status) = (calls.remove(plan.dispatches.len()), storage.get("status").clone());
        Ok(Self { budgets: plan.budgets, limits: plan.limits, calls, seal, frames, status })
    }

    /// How many dispatches a step has.
    pub fn dispatches(&self) -> usize {
        self.calls.len()
    }

    /// The most steps that are worth putting in one batch, which may have to run again.
    pub fn longest_batch(&self) -> usize {
        let cost: u64 = self.calls.iter().map(|call| call.cost).sum();
        let affordable = (16 * self.limits.submission / cost.max(1)).min(MOST_STEPS) as usize;
        affordable.min(MOST_CALLS / self.calls.len().max(1)).max(1)
    }

    /// What must reach the device before these steps run.
    pub fn upload(&self, session: &Session, frames: &[Frame]) -> Result<Transfer, Error> {
        let mut bytes = vec![0; frames.len() * session.uniform_stride];
        for (place, frame) in bytes.chunks_mut(session.uniform_stride).zip(frames) {
            place[..size_of::<Frame>()].copy_from_slice(bytemuck::bytes_of(frame));
        }
        Transfer::upload(session, &self.frames, 0, &bytes)
    }

    /// Runs some steps, unless the device stops first. `None` if it dropped any of the work.
    pub async fn run(
        &self,
        session: &Session<'_>,
        mut status: Status,
        frames: &[Frame],
        meter: &mut Meter,
    ) -> Result<Option<Status>, Error> {
        let (mut next, end) = (0, frames.len() * self.calls.len());
        // All that follows an unfinished dispatch is launched in vain, so after one the next submissions are short.
        let mut window = MOST_CALLS;
        while next < end {
            let after = end.min(next + window);
            let due = |&number: &usize| {
                self.call(number)
                    .pace
                    .is_none_or(|pace| pace.is_due(frames[number / self.calls.len()].number - 1))
            };
            let numbers = self.submission((next..after).filter(due), meter.times.is_some());
            for groups in numbers.iter().take(1).flat_map(|&first| self.pieces(self.call(first))) {
                status.first_group = groups.start;
                status.end_group = groups.end;
                match self.submit(session, status, &numbers, meter).await? {
                    Some(after) => status = after,
                    None => return Ok(None),
                }
            }
            match status.halt() {
                Some(Halt::Stopped(_)) => break,
                Some(Halt::Unfinished(number)) => {
                    *meter.repeats.entry(self.call(number).stage).or_default() += 1;
                    status.resume(number);
                    window = number + 1 - next;
                    next = number;
                }
                None => {
                    window = (4 * window).min(MOST_CALLS);
                    next = numbers.last().map_or(after, |last| last + 1);
                }
            }
        }
        Ok(Some(status))
    }

    /// A batch's dispatches are numbered through all its steps.
    fn call(&self, number: usize) -> &Call {
        &self.calls[number % self.calls.len()]
    }

    /// The first of some dispatches, and as many more as a submission can afford.
    fn submission(&self, mut numbers: impl Iterator<Item = usize>, one_stage: bool) -> Vec<usize> {
        let Some(start) = numbers.next() else { return Vec::new() };
        let first = self.call(start);
        let mut cost = first.cost;
        let mut too_much = |&number: &usize| {
            let call = self.call(number);
            let compiles = self.limits.software && !call.pipeline.has_run.load(Ordering::Relaxed);
            cost += call.cost;
            cost > self.limits.submission || compiles || one_stage && call.stage != first.stage
        };
        [start].into_iter().chain(numbers.take_while(|number| !too_much(number))).collect()
    }

    /// The workgroups of each submission that a dispatch takes. Only one that costs too much takes several.
    fn pieces(&self, call: &Call) -> Vec<Range<u32>> {
        if call.cost <= self.limits.submission {
            return Vec::from([Range { start: 0, end: u32::MAX }]);
        }
        let affordable = (u64::from(call.groups) * self.limits.submission / call.cost) as u32;
        let at_once = self.limits.width / LANES;
        let length = affordable.max(1).next_multiple_of(at_once);
        (0..call.groups)
            .step_by(length as usize)
            .map(|first| first..call.groups.min(first + length))
            .collect()
    }

    async fn submit(
        &self,
        session: &Session<'_>,
        mut status: Status,
        numbers: &[usize],
        meter: &mut Meter,
    ) -> Result<Option<Status>, Error> {
        status.nonce = submission::nonce();
        let upload = Transfer::upload(session, &self.status, 0, bytemuck::bytes_of(&status))?;
        let stopwatch = meter.times.is_some().then(|| Stopwatch::new(session));
        let record = |encoder: &mut wgpu::CommandEncoder| {
            upload.record(encoder);
            let timestamp_writes = stopwatch.as_ref().map(Stopwatch::writes);
            let mut pass =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            for &number in numbers {
                let frame_offset = number / self.calls.len() * session.uniform_stride;
                self.call(number).record(&mut pass, frame_offset, status.end_group - status.first_group);
            }
            self.seal.record(&mut pass, 0, 1);
            drop(pass);
            stopwatch.iter().for_each(|stopwatch| stopwatch.resolve(encoder));
        };
        let after = session.submit::<Status>(record, Some((&self.status, 0..1))).await?;
        if let Some((times, stopwatch)) = meter.times.as_mut().zip(stopwatch) {
            let time = stopwatch.read(session).await?;
            timing::add(times, StageTime { stage: self.call(numbers[0]).stage, time });
        }
        Ok(after.map(|after| after[0]).filter(|after| after.seal == status.nonce))
    }
}

fn part(buffer: &wgpu::Buffer, offset: usize, size: usize) -> wgpu::BindingResource<'_> {
    let size = NonZeroU64::new(size as u64);
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: offset as u64, size })
}

impl Call {
    fn record(&self, pass: &mut wgpu::ComputePass, frame_offset: usize, most_groups: u32) {
        let groups = self.groups.min(most_groups);
        self.pipeline.has_run.store(true, Ordering::Relaxed);
        pass.set_pipeline(&self.pipeline.raw);
        pass.set_bind_group(0, &self.bindings, &[frame_offset as u32]);
        pass.dispatch_workgroups(groups.min(self.row), groups.div_ceil(self.row), 1);
    }
}
