//! Runs a batch of steps with fixed budgets, and runs it again if one of them was too small.

use bytemuck::{Pod, Zeroable};

use crate::device::{Limits, Session};
use crate::plan::{Budgets, Plan};
use crate::program::{Frame, Program};
use crate::stages::bodies::{COLUMN_BYTES, COLUMNS};
use crate::storage::Storage;
use crate::{Error, StageTime};

/// How many kinds of event the device can count.
pub const TALLIES: usize = 4;
/// How many budgets a step can have.
pub const BUDGETS: usize = 32;
/// Budgets grow geometrically, so a batch that fails this often would never succeed.
const MOST_ATTEMPTS: usize = 100;
/// Each dispatch of a step holds memory on both sides, so budgets may not add them without end.
pub const MOST_DISPATCHES: usize = 1 << 17;

/// All that is read back after a batch. Its twin is in `prelude.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Status {
    pub count: u32,
    removed: u32,
    stopped_at: u32,
    blown_id: u32,
    loop_cut: u32,
    pub events: u32,
    pub tallies: [u32; TALLIES],
    needs: [u32; BUDGETS],
}

/// Some steps to run.
pub struct Batch<'a> {
    /// The bodies at its start.
    pub count: u32,
    /// The most bodies at any time in it.
    pub most: u32,
    /// It may take only the first few of these.
    pub frames: &'a [Frame],
    /// Records one step.
    pub record: &'a dyn Fn(&mut Plan),
}

/// How a batch ended.
#[derive(Debug)]
pub struct Outcome {
    pub steps: u64,
    pub status: Status,
    /// The index of a frame, and the lowest id that blew up in it.
    pub blow_up: Option<(usize, u32)>,
}

/// One world's buffers, and what it has learnt about the work that they need.
#[derive(Debug)]
pub struct Runner {
    pub limits: Limits,
    pub storage: Storage,
    pub budgets: Budgets,
    /// Present while stages are being timed.
    pub times: Option<Vec<StageTime>>,
    program: Option<Program>,
}

impl Runner {
    pub fn new(limits: Limits) -> Self {
        Self { limits, storage: Storage::default(), budgets: Budgets::new(), times: None, program: None }
    }

    /// Makes the next batch record its step anew. Until then, batches repeat the last one's.
    pub fn forget(&mut self) {
        self.program = None;
    }

    /// Fills a buffer that kernels only read.
    pub fn upload(&mut self, session: &Session, name: &str, table: &[u8]) -> Result<(), Error> {
        if self.storage.reserve(session, name, table.len() as u64)? {
            self.forget();
        }
        if !table.is_empty() {
            self.storage.write(session, name, 0, table);
        }
        Ok(())
    }

    /// Runs one kind of work once, and leaves its results in the storage.
    pub fn run_once(
        &mut self,
        session: &mut Session,
        count: u32,
        time: f64,
        record: &dyn Fn(&mut Plan),
    ) -> Result<(), Error> {
        let frames = &[Frame { time: time as f32, ..Frame::default() }];
        let times = self.times.take();
        self.forget();
        let outcome = self.run(session, &Batch { count, most: count, frames, record });
        self.forget();
        self.times = times;
        outcome.map(drop)
    }

    /// Runs a batch. After an error the bodies are as they were, unless the device itself failed.
    pub fn run(&mut self, session: &mut Session, batch: &Batch) -> Result<Outcome, Error> {
        for _ in 0..MOST_ATTEMPTS {
            let program = match self.program.take() {
                Some(program) => program,
                None => self.compile(session, batch)?,
            };
            let steps = if self.times.is_some() { 1 } else { program.longest_batch() as usize };
            let frames = &batch.frames[..steps.min(batch.frames.len())];
            let (status, times) = self.attempt(session, &program, batch.count, frames)?;
            if status.loop_cut == 0 && status.needs == [0; BUDGETS] {
                let blow_up = (status.stopped_at != u32::MAX)
                    .then(|| (status.stopped_at as usize / program.dispatches(), status.blown_id));
                self.program = Some(program);
                self.add_times(times);
                return Ok(Outcome { steps: frames.len() as u64, status, blow_up });
            }
            let mut encoder = session.encoder();
            for [column, saved] in COLUMNS {
                self.copy(&mut encoder, saved, column, batch.count);
            }
            session.queue.submit([encoder.finish()]);
            if status.loop_cut != 0 {
                return Err(Error::LoopCut);
            }
            for (name, need) in program.budgets.iter().zip(status.needs).filter(|(_, need)| *need > 0) {
                self.budgets.insert(name, need.saturating_add(need / 4));
            }
        }
        Err(Error::Driver(format!("the work of one step keeps growing: {:?}", self.budgets)))
    }

    fn compile(&mut self, session: &mut Session, batch: &Batch) -> Result<Program, Error> {
        let mut plan = Plan::new(self.limits, batch.most, &self.budgets);
        plan.reserve("status", 1, size_of::<Status>() as u64);
        for name in COLUMNS.as_flattened() {
            plan.reserve(name, batch.most, COLUMN_BYTES);
        }
        (batch.record)(&mut plan);
        if plan.dispatches.len() > MOST_DISPATCHES {
            self.budgets.clear();
            return Err(Error::TooMuchWork);
        }
        let largest = plan.buffers.values().copied().max().unwrap_or(0);
        if largest > self.limits.buffer {
            let fit = u64::from(batch.most) * self.limits.buffer / largest;
            return Err(Error::TooManyBodies { bodies: batch.most as usize, fit: fit as usize });
        }
        Program::new(session, &mut self.storage, plan)
    }

    fn attempt(
        &self,
        session: &Session,
        program: &Program,
        count: u32,
        frames: &[Frame],
    ) -> Result<(Status, Vec<StageTime>), Error> {
        let status = Status { count, stopped_at: u32::MAX, blown_id: u32::MAX, ..Status::zeroed() };
        self.storage.write(session, "status", 0, &[status]);
        let mut encoder = session.encoder();
        for [column, saved] in COLUMNS {
            self.copy(&mut encoder, column, saved, count);
        }
        let mut times = Vec::new();
        if self.times.is_some() {
            times = program.time(session, &mut encoder, frames[0])?;
        } else {
            program.record(session, &mut encoder, frames);
        }
        Ok((session.read(encoder, self.storage.get("status"), 1)?[0], times))
    }

    fn copy(&self, encoder: &mut wgpu::CommandEncoder, from: &str, to: &str, count: u32) {
        let bytes = u64::from(count) * COLUMN_BYTES;
        encoder.copy_buffer_to_buffer(self.storage.get(from), 0, self.storage.get(to), 0, bytes);
    }

    fn add_times(&mut self, times: Vec<StageTime>) {
        let Some(totals) = &mut self.times else { return };
        for new in times {
            match totals.iter_mut().find(|total| total.stage == new.stage) {
                Some(total) => total.time += new.time,
                None => totals.push(new),
            }
        }
    }
}
