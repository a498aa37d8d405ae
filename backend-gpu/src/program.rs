//! A [`Plan`] made ready for a device, to be recorded once for each step.

use std::num::NonZeroU64;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};

use crate::Error;
use crate::device::Session;
use crate::plan::{MOST_WORK, Plan};
use crate::storage::Storage;

/// The most steps in a batch.
const MOST_STEPS: usize = 256;

/// The time that the device spent in one stage of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTime {
    /// Such as "sort", "walk" or "contact". The names are for people, and may change.
    pub stage: &'static str,
    /// Summed over all steps since timing began.
    pub time: Duration,
}

/// What differs between the steps of a batch. Its twin is in `prelude.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    pub index: u32,
    pub time: f32,
    pub number: u64,
    pub ends_turn: u32,
    pub first_metal: u32,
    pub first_emitted: u32,
    pub emitted: u32,
}

#[derive(Debug)]
struct Call {
    stage: &'static str,
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    groups: [u32; 2],
    work: u64,
}

#[derive(Debug)]
pub struct Program {
    /// The names of `status.needs`.
    pub budgets: Vec<&'static str>,
    calls: Vec<Call>,
    frames: wgpu::Buffer,
}

impl Program {
    /// Makes the plan's buffers and compiles its kernels.
    pub fn new(session: &mut Session, storage: &mut Storage, plan: Plan) -> Result<Self, Error> {
        for (name, &bytes) in &plan.buffers {
            storage.reserve(session, name, bytes)?;
        }
        let stride = session.uniform_stride;
        let longest = plan.dispatches.iter().map(|dispatch| dispatch.words.len()).max().unwrap_or(0);
        let call_stride = (4 * (8 + longest)).next_multiple_of(stride);
        let mut words = vec![0; plan.dispatches.len().max(1) * call_stride / 4];
        let frames = session.buffer("frames", (MOST_STEPS * stride) as u64, wgpu::BufferUsages::UNIFORM);
        let uniforms = session.buffer("calls", 4 * words.len() as u64, wgpu::BufferUsages::UNIFORM);
        let mut calls = Vec::new();
        for (index, dispatch) in plan.dispatches.iter().enumerate() {
            let (groups, counts) = (dispatch.groups, &dispatch.counts);
            let rows = groups.div_ceil(plan.limits.row);
            let row = groups.div_ceil(rows);
            let per_step = plan.dispatches.len() as u32;
            let header = [0, index as u32, per_step, groups, row, *counts.start(), *counts.end(), 0];
            let call = [&header[..], &dispatch.words].concat();
            words[index * call_stride / 4..][..call.len()].copy_from_slice(&call);

            let part = |buffer, offset: usize, size: usize| {
                let size = NonZeroU64::new(size as u64);
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: offset as u64, size })
            };
            let entries: Vec<_> =
                [part(&frames, 0, size_of::<Frame>()), part(&uniforms, index * call_stride, 4 * call.len())]
                    .into_iter()
                    .chain(dispatch.kernel.buffers.iter().map(|name| storage.get(name).as_entire_binding()))
                    .zip(0..)
                    .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
                    .collect();
            let pipeline = session.pipeline(&dispatch.kernel)?;
            let bindings = session.raw.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(dispatch.kernel.entry),
                layout: &pipeline.layout,
                entries: &entries,
            });
            let (stage, work) = (dispatch.stage, dispatch.work);
            calls.push(Call { stage, pipeline: pipeline.raw, bindings, groups: [row, rows], work });
        }
        session.queue.write_buffer(&uniforms, 0, bytemuck::cast_slice(&words));
        session.check()?;
        Ok(Self { budgets: plan.budgets, calls, frames })
    }

    /// How many dispatches a step has.
    pub fn dispatches(&self) -> usize {
        self.calls.len()
    }

    /// The most steps that are worth putting in one batch.
    pub fn longest_batch(&self) -> u64 {
        let work: u64 = self.calls.iter().map(|call| call.work).sum();
        (4 * MOST_WORK / work.max(1)).min(2048 / self.calls.len().max(1) as u64).clamp(1, MOST_STEPS as u64)
    }

    /// Records one step for each frame. Long work is submitted in pieces, to spare it from watchdogs.
    pub fn record(&self, session: &Session, encoder: &mut wgpu::CommandEncoder, frames: &[Frame]) {
        self.upload(session, frames);
        let mut calls =
            (0..frames.len()).flat_map(|step| self.calls.iter().map(move |call| (step, call))).peekable();
        while calls.peek().is_some() {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            let mut work = 0;
            while let Some((step, call)) = calls.next_if(|_| work < MOST_WORK) {
                call.record(&mut pass, step * session.uniform_stride);
                work += call.work;
            }
            drop(pass);
            if calls.peek().is_some() {
                session.queue.submit([std::mem::replace(encoder, session.encoder()).finish()]);
            }
        }
    }

    /// Runs one step, after what is in the encoder, and times each of its stages.
    pub fn time(
        &self,
        session: &Session,
        encoder: &mut wgpu::CommandEncoder,
        frame: Frame,
    ) -> Result<Vec<StageTime>, Error> {
        self.upload(session, &[frame]);
        let stages: Vec<_> = self.calls.chunk_by(|a, b| a.stage == b.stage).collect();
        let count = 2 * stages.len() as u32;
        let ty = wgpu::QueryType::Timestamp;
        let query_set = &session.raw.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
        for (index, calls) in (0..).zip(&stages) {
            let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            });
            let mut pass =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            calls.iter().for_each(|call| call.record(&mut pass, 0));
        }
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = session.buffer("timestamps", 8 * u64::from(count), usage);
        encoder.resolve_query_set(query_set, 0..count, &resolved, 0);
        let ticks: Vec<[u64; 2]> =
            session.read(std::mem::replace(encoder, session.encoder()), &resolved, stages.len())?;
        let tick = f64::from(session.queue.get_timestamp_period());
        let time = |(calls, [start, end]): (&&[Call], [u64; 2])| StageTime {
            stage: calls[0].stage,
            time: Duration::from_nanos((end.saturating_sub(start) as f64 * tick) as u64),
        };
        Ok(stages.iter().zip(ticks).map(time).collect())
    }

    fn upload(&self, session: &Session, frames: &[Frame]) {
        let mut bytes = vec![0; frames.len() * session.uniform_stride];
        for (place, frame) in bytes.chunks_mut(session.uniform_stride).zip(frames) {
            place[..size_of::<Frame>()].copy_from_slice(bytemuck::bytes_of(frame));
        }
        session.queue.write_buffer(&self.frames, 0, &bytes);
    }
}

impl Call {
    fn record(&self, pass: &mut wgpu::ComputePass, frame_offset: usize) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[frame_offset as u32]);
        pass.dispatch_workgroups(self.groups[0], self.groups[1], 1);
    }
}
