//! The backend itself. Whatever waits for the device is asynchronous, since a browser cannot block.

use std::ops::Range;
use std::sync::Arc;

use motes_core::extras::Layout;
use motes_core::glam::{DVec3, Vec4};
use motes_core::pyramid::CellReport;
use motes_core::{
    Body, ContactSpring, CustomForces, Event, Fault, Features, Integrator, Mutual, Progress, Rules,
};

use crate::batch::{Batch, Outcome, Runner};
use crate::device::Device;
use crate::plan::Plan;
use crate::program::{Frame, MOST_STEPS};
use crate::schedule::Schedule;
use crate::stages::sums::Custom;
use crate::stages::{self, bodies, contact, events, granular, pyramid, removal, springs};
use crate::{Adapter, Error, Options, StageTime, adapter};

/// Keeps the log of a batch small: its bodies times its steps stay within this.
const LOGGED_BODY_STEPS: u64 = 1 << 20;

/// Evaluates an expression with the world's dimension as the constant `D`.
macro_rules! in_dimension {
    ($dimensions:expr, $run:expr) => {
        if $dimensions == 2 {
            const D: usize = 2;
            $run
        } else {
            const D: usize = 3;
            $run
        }
    };
}

/// A world in `f32` on a graphics card. Use it through [`Backend`](motes_core::Backend).
///
/// All worlds on one adapter share its device and its compiled kernels, so only the first is slow to open.
#[derive(Debug)]
pub struct Gpu {
    pub(crate) device: Arc<Device>,
    pub(crate) runner: Runner,
    adapter: Adapter,
    name: String,
    dimensions: usize,
    progress: Progress,
    count: u32,
    /// The ids in order, unless a step may have changed them.
    ids: Option<Vec<u32>>,
    /// What the runner's step was recorded from: all else as text, and the custom forces.
    recorded: Option<(String, Custom)>,
    /// It starts small, because the first steps are the likeliest to outgrow a budget.
    batch_steps: u64,
}

impl Gpu {
    /// The adapter that it runs on.
    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// The most bodies that it can load. The pyramid may lower that; the error then says by how much.
    pub fn capacity(&self) -> usize {
        (self.runner.limits.buffer / bodies::COLUMN_BYTES) as usize
    }

    /// Starts timing each stage from zero, or stops. Says whether stages are now timed, which needs an
    /// adapter with timestamps. Each stage is then submitted alone, so steps take longer in all.
    pub fn time_stages(&mut self, on: bool) -> bool {
        let on = on && self.device.raw.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        self.runner.meter.times = on.then(Vec::new);
        on
    }

    /// The device's time in each stage since [`time_stages`](Self::time_stages), in the order of the step.
    pub fn stage_times(&self) -> &[StageTime] {
        self.runner.meter.times.as_deref().unwrap_or_default()
    }
}

/// What `Gpu::new` and the methods of `Backend` wait for on a host.
#[doc(hidden)]
impl Gpu {
    pub async fn new_async(dimensions: usize, options: &Options) -> Result<Self, Error> {
        if !matches!(dimensions, 2 | 3) {
            return Err(Error::Dimensions(dimensions));
        }
        let (adapter, device) = adapter::open(options).await?;
        Ok(Self {
            runner: Runner::new(device.limits),
            device,
            name: adapter.to_string(),
            adapter,
            dimensions,
            progress: Progress::default(),
            count: 0,
            ids: None,
            recorded: None,
            batch_steps: 1,
        })
    }

    pub fn device_name(&self) -> &str {
        &self.name
    }

    pub fn last_progress(&self) -> Progress {
        self.progress
    }

    pub fn last_count(&self) -> usize {
        self.count as usize
    }

    pub async fn load_async(&mut self, progress: Progress, new: &[Body]) -> Result<(), Error> {
        self.replace(progress, new, Layout::default()).await?;
        self.runner.springs = 0;
        Ok(())
    }

    pub async fn load_springs_async(&mut self, new: &[ContactSpring]) -> Result<(), Error> {
        let session = &self.device.session().await;
        self.runner.forget();
        self.runner.springs =
            in_dimension!(self.dimensions, springs::write::<D>(session, &mut self.runner.storage, new))?;
        self.runner.storage.flush(session).await
    }

    pub async fn springs_async(&mut self) -> Result<Vec<ContactSpring>, Error> {
        let session = self.device.session().await;
        let mut stored = springs::read(&session, &mut self.runner.storage, self.runner.springs).await?;
        drop(session);
        if !stored.is_empty() {
            let ids = self.ids().await?;
            stored.retain(|spring| spring.ids().iter().all(|id| ids.binary_search(id).is_ok()));
        }
        Ok(stored)
    }

    pub async fn edit_async(&mut self, body: &Body) -> Result<bool, Error> {
        let Ok(index) = self.ids().await?.binary_search(&body.id) else { return Ok(false) };
        self.make_room_for(Features::of_body(body)).await?;
        let (session, Runner { storage, layout, .. }) = (&self.device.session().await, &mut self.runner);
        in_dimension!(self.dimensions, bodies::write::<D>(session, storage, *layout, index, &[*body]))?;
        in_dimension!(self.dimensions, bodies::show::<D>(session, storage, index, body));
        Ok(true)
    }

    pub async fn append_async(&mut self, new: &[Body]) -> Result<(), Error> {
        let (first, fit) = (self.count as usize, self.capacity());
        if first + new.len() > fit {
            return Err(Error::TooManyBodies { bodies: first + new.len(), fit });
        }
        self.make_room_for(new.iter().fold(Layout::default(), Layout::with).features()).await?;
        self.runner.forget();
        let (session, Runner { storage, layout, .. }) = (&self.device.session().await, &mut self.runner);
        in_dimension!(self.dimensions, bodies::write::<D>(session, storage, *layout, first, new))?;
        storage.flush(session).await?;
        self.ids.iter_mut().for_each(|ids| ids.extend(new.iter().map(|body| body.id)));
        self.count += new.len() as u32;
        self.progress.next_id += new.len() as u32;
        Ok(())
    }

    /// Its springs stay until the next step, but are never read.
    pub async fn remove_async(&mut self, id: u32) -> Result<bool, Error> {
        let Ok(index) = self.ids().await?.binary_search(&id) else { return Ok(false) };
        self.runner.forget();
        let (session, Runner { storage, layout, .. }) = (&self.device.session().await, &mut self.runner);
        bodies::close_gap(session, storage, *layout, index, self.count as usize).await?;
        self.count -= 1;
        if let Some(ids) = &mut self.ids {
            ids.remove(index);
        }
        storage.flush(session).await.map(|()| true)
    }

    pub async fn read_async(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Error> {
        self.read_at(0..self.count as usize).await?.for_each(|body| visit(&body));
        Ok(())
    }

    pub async fn read_one_async(&mut self, id: u32) -> Result<Option<Body>, Error> {
        let Ok(index) = self.ids().await?.binary_search(&id) else { return Ok(None) };
        Ok(self.read_at(index..index + 1).await?.next())
    }

    pub async fn step_async(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        steps: u64,
        log: Option<&mut dyn FnMut(&Event)>,
    ) -> Result<(), Fault<Error>> {
        self.advance(rules, &self.record_custom(custom), steps, log).await
    }

    pub async fn forces_async(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
    ) -> Result<Vec<DVec3>, Error> {
        let custom = &self.record_custom(custom);
        let (dimensions, session) = (self.dimensions, &mut self.device.session().await);
        let record =
            |plan: &mut Plan| in_dimension!(dimensions, stages::net_forces::<D>(plan, rules, custom));
        let (time, mut pieces) = (self.progress.step as f64 * rules.dt, Vec::new());
        in_dimension!(dimensions, granular::place::<D>(&mut pieces, rules, time));
        if !pieces.is_empty() {
            self.runner.upload(session, "pieces", bytemuck::cast_slice(&pieces))?;
        }
        self.runner.run_once(session, self.count, Frame::still(time, rules.boundary), &record).await?;
        let sums: Vec<[f32; 4]> = self.runner.storage.read(session, "sums", self.count as usize).await?;
        Ok(sums.into_iter().map(|sum| Vec4::from(sum).truncate().as_dvec3()).collect())
    }

    /// The ids in sorted order, and the cells.
    pub async fn pyramid_async(&mut self, force: &Mutual) -> Result<(Vec<u32>, Vec<CellReport>), Error> {
        let (mut session, runner) = (self.device.session().await, &mut self.runner);
        let report = in_dimension!(
            self.dimensions,
            pyramid::inspect::<D>(&mut session, runner, self.count, force).await
        )?;
        drop(session);
        let ids = self.ids().await?;
        Ok((report.order.iter().map(|&index| ids[index as usize]).collect(), report.cells))
    }

    pub async fn pairs_async(&mut self, rules: Option<&Rules<'_>>) -> Result<Vec<[u32; 2]>, Error> {
        let boundary = rules.and_then(|rules| rules.boundary);
        let frame = Frame::still(rules.map_or(0.0, |rules| self.progress.step as f64 * rules.dt), boundary);
        let (session, runner) = (&mut self.device.session().await, &mut self.runner);
        in_dimension!(
            self.dimensions,
            contact::inspect::<D>(session, runner, self.count, (frame, boundary)).await
        )
    }
}

impl Gpu {
    fn record_custom(&self, custom: &impl CustomForces) -> Custom {
        in_dimension!(self.dimensions, Custom::record::<D, _>(custom))
    }

    async fn read_at(&mut self, indices: Range<usize>) -> Result<impl Iterator<Item = Body> + use<>, Error> {
        let session = self.device.session().await;
        bodies::read(&session, &mut self.runner.storage, self.runner.layout, indices).await
    }

    /// Replaces the state, with room for the columns of `least` and those that the bodies use.
    async fn replace(&mut self, progress: Progress, new: &[Body], least: Layout) -> Result<(), Error> {
        if new.len() > self.capacity() {
            return Err(Error::TooManyBodies { bodies: new.len(), fit: self.capacity() });
        }
        let (session, layout) = (&self.device.session().await, new.iter().fold(least, Layout::with));
        self.runner.forget();
        self.runner.budgets.clear();
        in_dimension!(
            self.dimensions,
            bodies::write::<D>(session, &mut self.runner.storage, layout, 0, new)
        )?;
        self.runner.layout = layout;
        self.progress = progress;
        self.count = new.len() as u32;
        self.batch_steps = 1;
        self.ids = Some(new.iter().map(|body| body.id).collect());
        self.runner.storage.flush(session).await
    }

    /// Lays the bodies out again if they lack an optional column among these features.
    async fn make_room_for(&mut self, features: Features) -> Result<(), Error> {
        let layout = Layout::of(self.runner.layout.features().with(features));
        if layout == self.runner.layout {
            return Ok(());
        }
        let mut bodies = Vec::new();
        self.read_async(&mut |body| bodies.push(*body)).await?;
        self.replace(self.progress, &bodies, layout).await
    }

    async fn ids(&mut self) -> Result<&[u32], Error> {
        if self.ids.is_none() {
            let mut ids = Vec::new();
            self.read_async(&mut |body| ids.push(body.id)).await?;
            self.ids = Some(ids);
        }
        Ok(self.ids.as_deref().unwrap_or_default())
    }

    async fn advance(
        &mut self,
        rules: &Rules<'_>,
        custom: &Custom,
        steps: u64,
        mut log: Option<&mut dyn FnMut(&Event)>,
    ) -> Result<(), Fault<Error>> {
        if rules.integrator == Integrator::Radau {
            return Err(Error::RadauInF32.into());
        }
        self.make_room_for(Features::of(rules, self.count as usize)).await?;
        let end = self.progress.step.saturating_add(steps);
        // Set once a batch with spare places has not fitted in the buffers. Steps then go singly, with none.
        let mut tight = false;
        while self.progress.step < end {
            let longest = match (tight, &log) {
                (true, _) => 1,
                (false, Some(_)) => (LOGGED_BODY_STEPS / u64::from(self.count.max(1))).max(1),
                (false, None) => u64::MAX,
            };
            let steps = (end - self.progress.step).min(self.batch_steps).min(longest);
            let (count, capacity) = (self.count as usize, self.capacity());
            let schedule = in_dimension!(
                self.dimensions,
                Schedule::new::<D>(rules, &self.progress, steps, count, capacity, self.runner.layout)
            )?;
            let roomy = if tight { 0 } else { capacity as u32 };
            let counts = stages::Counts::during(rules, self.count, schedule.newcomers.len() as u32, roomy);
            let outcome = match self.run_batch(rules, custom, &schedule, counts, log.is_some()).await {
                Err(Error::TooManyBodies { .. }) if !tight => {
                    tight = true;
                    continue;
                }
                outcome => outcome?,
            };
            if !rules.is_rough() {
                self.runner.springs = 0;
            }
            let frames = &schedule.frames[..outcome.steps];
            let accepted = self.accept(&outcome, frames);
            if let Some(log) = &mut log {
                let session = self.device.session().await;
                let events =
                    events::read(&session, &mut self.runner.storage, outcome.status.events, frames).await?;
                drop(session);
                events.iter().for_each(log);
            }
            accepted?;
        }
        Ok(())
    }

    async fn run_batch(
        &mut self,
        rules: &Rules<'_>,
        custom: &Custom,
        schedule: &Schedule,
        counts: stages::Counts,
        logging: bool,
    ) -> Result<Outcome, Error> {
        // Conductors, emitters and walls reach the device in tables, so the step depends only on how many there are.
        let mut lean = *rules;
        (lean.conductors, lean.emitters, lean.walls, lean.wall_points) = (&[], &[], &[], &[]);
        let pieces = in_dimension!(self.dimensions, granular::piece_count::<D>(rules));
        let sizes = [rules.conductors.len(), rules.emitters.len(), pieces as usize];
        let recorded = Some((format!("{lean:?} {sizes:?} {counts:?} {logging}"), custom.clone()));
        if self.recorded != recorded {
            self.recorded = recorded;
            self.runner.forget();
        }
        let (dimensions, session) = (self.dimensions, &mut self.device.session().await);
        schedule.tables().try_for_each(|(name, table)| self.runner.upload(session, name, table))?;
        let record = &|plan: &mut Plan| {
            plan.logging = logging;
            in_dimension!(dimensions, stages::step::<D>(plan, counts, rules, custom));
        };
        self.runner
            .run(session, &Batch { count: self.count, most: counts.most, frames: &schedule.frames, record })
            .await
    }

    /// Catches up with a batch that took these steps.
    fn accept(&mut self, outcome: &Outcome, frames: &[Frame]) -> Result<(), Fault<Error>> {
        // A blow-up comes before its step has removed or emitted anything.
        let whole = outcome.blow_up.map_or(frames, |(index, _)| &frames[..index]);
        let emitted: u32 = whole.iter().map(|frame| frame.emitted).sum();
        if emitted > 0 || outcome.status.count != self.count {
            self.ids = None;
        }
        self.count = outcome.status.count;
        removal::add_tallies(&mut self.progress, &outcome.status.tallies);
        self.progress.next_id += emitted;
        self.progress.emitted += u64::from(emitted);
        self.progress.step += whole.len() as u64;
        self.batch_steps = (4 * self.batch_steps).min(MOST_STEPS);
        outcome.blow_up.map_or(Ok(()), |(index, id)| Err(Fault::BlowUp { step: frames[index].number, id }))
    }
}
