//! Runs a batch of steps with fixed budgets. It runs it again if one was too small, or the device dropped work.

use motes_core::Features;
use motes_core::extras::Layout;

use crate::Error;
use crate::device::{Limits, Session};
use crate::plan::{Budgets, Plan};
use crate::program::{Frame, Meter, Program};
use crate::stages::bodies::{self, Column};
use crate::stages::springs;
use crate::status::{BUDGETS, Halt, Status};
use crate::storage::Storage;
use crate::submission::MOST_TRIES;

/// Budgets grow geometrically, so a batch that fails this often would never succeed.
const MOST_ATTEMPTS: usize = 100;
/// Each dispatch of a step holds memory on both sides, so budgets may not add them without end.
pub const MOST_DISPATCHES: usize = 1 << 17;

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
    pub steps: usize,
    pub status: Status,
    /// The index of a frame, and the lowest id that blew up in it.
    pub blow_up: Option<(usize, u32)>,
}

/// One world's buffers, and what it has learnt about the work that they need.
#[derive(Debug)]
pub struct Runner {
    pub limits: Limits,
    pub storage: Storage,
    /// The optional columns that the storage has.
    pub layout: Layout,
    /// How many springs it has.
    pub springs: u32,
    pub budgets: Budgets,
    pub meter: Meter,
    pub program: Option<Program>,
}

impl Runner {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            storage: Storage::default(),
            layout: Layout::default(),
            springs: 0,
            budgets: Budgets::new(),
            meter: Meter::default(),
            program: None,
        }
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
        self.storage.write(session, name, 0, table)
    }

    /// Runs one kind of work once, and leaves its results in the storage.
    pub async fn run_once(
        &mut self,
        session: &mut Session<'_>,
        count: u32,
        frame: Frame,
        record: &dyn Fn(&mut Plan),
    ) -> Result<(), Error> {
        let frames = &[frame];
        let times = self.meter.times.take();
        self.forget();
        let outcome = self.run(session, &Batch { count, most: count, frames, record }).await;
        self.forget();
        self.meter.times = times;
        outcome.map(drop)
    }

    /// Runs a batch. After an error the bodies are as they were, unless the device was lost.
    pub async fn run(&mut self, session: &mut Session<'_>, batch: &Batch<'_>) -> Result<Outcome, Error> {
        let outcome = self.attempt_until_done(session, batch).await;
        if outcome.is_err() {
            // For a renderer, which reads the buffers directly. If this fails too, the next read tries again.
            let _ = self.storage.flush(session).await;
        }
        outcome
    }

    async fn attempt_until_done(
        &mut self,
        session: &mut Session<'_>,
        batch: &Batch<'_>,
    ) -> Result<Outcome, Error> {
        let mut drops = 0;
        for _ in 0..MOST_ATTEMPTS {
            let program = match self.program.take() {
                Some(program) => program,
                None => self.compile(session, batch)?,
            };
            let frames = &batch.frames[..program.longest_batch().min(batch.frames.len())];
            let times_before = self.meter.times.clone();
            match self.attempt(session, &program, batch.count, frames).await? {
                None if drops + 1 == MOST_TRIES => return Err(Error::WorkDropped),
                None => {
                    drops += 1;
                    self.program = Some(program);
                }
                Some(status) if status.loop_cut != 0 => return Err(Error::LoopCut),
                Some(status) if status.needs != [0; BUDGETS] => {
                    for (name, need) in program.budgets.iter().zip(status.needs).filter(|(_, need)| *need > 0)
                    {
                        self.budgets.insert(name, need.saturating_add(need / 4));
                    }
                }
                Some(status) => {
                    self.storage.pending.clear();
                    self.springs = status.springs;
                    let blow_up = match status.halt() {
                        Some(Halt::Stopped(number)) => Some((number / program.dispatches(), status.blown_id)),
                        Some(Halt::Unfinished(_)) | None => None,
                    };
                    self.program = Some(program);
                    return Ok(Outcome { steps: frames.len(), status, blow_up });
                }
            }
            self.meter.times = times_before;
        }
        Err(Error::Driver(format!("the work of one step keeps growing: {:?}", self.budgets)))
    }

    fn compile(&mut self, session: &mut Session, batch: &Batch) -> Result<Program, Error> {
        let mut plan = Plan::new(self.limits, batch.most, &self.budgets);
        plan.reserve("status", 1, size_of::<Status>() as u64);
        plan.extra_words = self.layout.width() as u32;
        let first_word = |column| self.layout.place_of(column).next().map(|word| word as u32);
        (plan.spin_word, plan.push_word) = (first_word(Features::SPIN), first_word(Features::PUSH));
        plan.springs = self.springs;
        if self.springs > 0 {
            plan.reserve(springs::SAVED, self.springs, springs::BYTES);
        }
        plan.has_tracers = self.layout.features().has(Features::TRACER);
        for Column { name, saved, bytes } in bodies::columns(self.layout) {
            plan.reserve(name, batch.most, bytes);
            plan.reserve(saved, batch.most, bytes);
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

    /// Saves the bodies, then runs the steps. It leaves their restoring pending, for the caller to cancel.
    async fn attempt(
        &mut self,
        session: &Session<'_>,
        program: &Program,
        count: u32,
        frames: &[Frame],
    ) -> Result<Option<Status>, Error> {
        let of_springs = Column { name: springs::BUFFER, saved: springs::SAVED, bytes: springs::BYTES };
        let state = bodies::columns(self.layout).map(|column| (column, count));
        let state: Vec<_> = state.chain((self.springs > 0).then_some((of_springs, self.springs))).collect();
        for &(Column { name, saved, bytes }, count) in &state {
            self.storage.copy(name, saved, u64::from(count) * bytes);
        }
        self.storage.pending.push(program.upload(session, frames)?);
        // No step may touch the bodies until their copy is known to exist.
        self.storage.flush(session).await?;
        for &(Column { name, saved, bytes }, count) in &state {
            self.storage.copy(saved, name, u64::from(count) * bytes);
        }
        program.run(session, Status::new(count, self.springs), frames, &mut self.meter).await
    }
}
