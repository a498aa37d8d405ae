//! Any backend behind one type.

use std::fmt;
use std::str::FromStr;

use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::{
    Backend, Body, ContactSpring, CustomForces, Event, Fault, Features, Mutual, Precision, Progress, Rules,
    StateHash,
};
use motes_cpu::{Cpu, Instructions};
use motes_embedded::{HOST_CAPACITY, HeapWorld};

use super::footprint::Footprint;
use crate::check::Range;
use crate::spread::Shelf;
use crate::{Error, State, memory};

/// One of the built-in backends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BackendKind {
    /// Every core and vector unit of this machine.
    #[default]
    Cpu,
    /// A graphics adapter. It offers only `f32`, and fails to open without the feature `gpu`.
    Gpu,
    /// The code that microcontrollers run, here on one core.
    Embedded,
}

impl BackendKind {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Cpu, Self::Gpu, Self::Embedded];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
            Self::Embedded => "embedded",
        }
    }
}

impl fmt::Display for BackendKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for BackendKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name));
        found
            .ok_or_else(|| Error::input(format!("{name:?} is not a backend; choose from cpu, gpu, embedded")))
    }
}

/// Where a simulation runs. None of it changes the result.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hardware {
    /// Which backend.
    pub backend: BackendKind,
    /// For the CPU. `None` takes every core.
    pub threads: Option<usize>,
    /// For the CPU. `None` takes the fastest that the processor has.
    pub instructions: Option<Instructions>,
    /// For the GPU: an adapter's number or part of its name. `None` takes the best.
    pub device: Option<String>,
    /// For the GPU: your own renderer's device, in place of `device`.
    #[cfg(feature = "wgpu-30")]
    pub shared_device: Option<crate::wgpu_30::SharedDevice>,
}

impl From<BackendKind> for Hardware {
    fn from(backend: BackendKind) -> Self {
        Self { backend, ..Self::default() }
    }
}

/// What a simulation needs of a [`Backend`], with one error type.
pub trait Engine<U> {
    fn device(&self) -> &str;
    /// Refuses a world that uses what the backend lacks.
    fn admit(&self, rules: &Rules<'_>, bodies: &[Body]) -> Result<(), Error>;
    fn load(&mut self, state: &State) -> Result<(), Error>;
    fn edit(&mut self, body: &Body) -> Result<bool, Error>;
    fn body(&mut self, id: u32) -> Result<Option<Body>, Error>;
    /// These two say `false` if the backend has to be loaded instead.
    fn append(&mut self, bodies: &[Body]) -> Result<bool, Error>;
    fn remove(&mut self, id: u32) -> Result<bool, Error>;
    fn as_cpu(&mut self) -> Option<&mut Cpu>;
    fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &U,
        count: u64,
        log: Option<&mut Vec<Event>>,
    ) -> Result<(), Fault<Error>>;
    fn forces(&mut self, rules: &Rules<'_>, custom: &U, visit: &mut dyn FnMut(DVec3)) -> Result<(), Error>;
    fn progress(&self) -> Progress;
    fn body_count(&self) -> usize;
    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Error>;
    fn springs(&mut self) -> Result<Vec<ContactSpring>, Error>;
    fn hash(&mut self) -> Result<StateHash, Error>;
    fn pairs(&mut self, rules: &Rules<'_>, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error>;
    fn pyramid(&mut self, force: &Mutual, visit: &mut dyn FnMut(&CellReport)) -> Result<(), Error>;
    #[cfg(feature = "wgpu-30")]
    fn as_gpu(&self) -> Option<&motes_gpu::Gpu>;

    fn count_pairs(&mut self, rules: &Rules<'_>) -> Result<u64, Error> {
        let mut count = 0;
        self.pairs(rules, &mut |_, _| count += 1).map(|()| count)
    }

    fn ranks(&self) -> usize {
        1
    }

    /// If it is on MPI ranks, a copy of the state that stays on them.
    fn spread_state(&self) -> Option<State> {
        None
    }

    /// Likewise, an empty shelf on them.
    fn shelf(&self) -> Option<Box<dyn Shelf>> {
        None
    }
}

pub type Boxed<U> = Box<dyn Engine<U> + Send + Sync>;

/// Makes an empty backend of some precision and dimension.
pub type Opener<U> = fn(&Hardware, Precision, usize) -> Result<Boxed<U>, Error>;

fn failed(error: impl fmt::Display) -> Error {
    Error::backend(error.to_string())
}

fn refused(error: impl fmt::Display) -> Error {
    Error::input(error.to_string())
}

/// A backend that will not start has been asked for the wrong thing, unless its device has failed.
fn not_started(error: impl std::error::Error + 'static) -> Error {
    #[cfg(feature = "gpu")]
    if let Some(motes_gpu::Error::Lost(_) | motes_gpu::Error::WorkDropped) =
        (&error as &dyn std::error::Error).downcast_ref()
    {
        return failed(error);
    }
    refused(error)
}

impl<U: CustomForces, B: Backend + 'static> Engine<U> for B {
    fn device(&self) -> &str {
        Backend::device(self)
    }

    fn admit(&self, rules: &Rules<'_>, bodies: &[Body]) -> Result<(), Error> {
        let used =
            bodies.iter().map(Features::of_body).fold(Features::of(rules, bodies.len()), Features::with);
        // Emitters may yet take the world past the few bodies that are summed directly.
        let grown = Features::of(rules, if rules.emitters.is_empty() { 0 } else { usize::MAX });
        let used = if grown.has(Features::MULTIPOLE) { used.with(Features::MULTIPOLE) } else { used };
        match used.with(Features::of_custom::<U>()).without(self.supports()).name_one() {
            Some(name) => Err(refused(format!("this world uses {name}, which the backend does not support"))),
            None => Ok(()),
        }
    }

    fn load(&mut self, state: &State) -> Result<(), Error> {
        let state = state.gathered();
        if !state.springs.is_empty() && !self.supports().has(Features::FRICTION) {
            return Err(refused(
                "this state has the springs of friction, which the backend does not support",
            ));
        }
        Backend::load(self, state.progress, &state.bodies).map_err(not_started)?;
        if state.springs.is_empty() { Ok(()) } else { self.load_springs(&state.springs).map_err(not_started) }
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Error> {
        Backend::edit(self, body).map_err(failed)
    }

    fn body(&mut self, id: u32) -> Result<Option<Body>, Error> {
        self.read_one(id).map_err(failed)
    }

    fn append(&mut self, bodies: &[Body]) -> Result<bool, Error> {
        self.append_in_place(bodies).map_err(not_started)
    }

    fn remove(&mut self, id: u32) -> Result<bool, Error> {
        self.remove_in_place(id).map_err(failed)
    }

    fn as_cpu(&mut self) -> Option<&mut Cpu> {
        (self as &mut dyn std::any::Any).downcast_mut()
    }

    fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &U,
        count: u64,
        log: Option<&mut Vec<Event>>,
    ) -> Result<(), Fault<Error>> {
        let stepped = match log {
            Some(log) => self.step_logged(rules, custom, count, &mut |event| log.push(*event)),
            None => Backend::step(self, rules, custom, count),
        };
        stepped.map_err(|fault| match fault {
            Fault::BlowUp { step, id } => Fault::BlowUp { step, id },
            other => Fault::Backend(failed(other)),
        })
    }

    fn forces(&mut self, rules: &Rules<'_>, custom: &U, visit: &mut dyn FnMut(DVec3)) -> Result<(), Error> {
        Backend::forces(self, rules, custom, visit).map_err(failed)
    }

    fn progress(&self) -> Progress {
        Backend::progress(self)
    }

    fn body_count(&self) -> usize {
        Backend::body_count(self)
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Error> {
        Backend::read(self, visit).map_err(failed)
    }

    fn springs(&mut self) -> Result<Vec<ContactSpring>, Error> {
        let mut springs = Vec::new();
        self.read_springs(&mut |spring| springs.push(*spring)).map_err(failed)?;
        Ok(springs)
    }

    fn hash(&mut self) -> Result<StateHash, Error> {
        Backend::hash(self).map_err(failed)
    }

    fn pairs(&mut self, rules: &Rules<'_>, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        self.inspect_pairs_under(rules, visit).map_err(failed)
    }

    fn pyramid(&mut self, force: &Mutual, visit: &mut dyn FnMut(&CellReport)) -> Result<(), Error> {
        self.inspect_pyramid(force, &mut |_| (), visit).map_err(failed)
    }

    #[cfg(feature = "wgpu-30")]
    fn as_gpu(&self) -> Option<&motes_gpu::Gpu> {
        (self as &dyn std::any::Any).downcast_ref()
    }
}

/// Not generic and never inlined, so a program with no force of its own compiles no backend itself.
#[inline(never)]
pub fn open_plain(hardware: &Hardware, precision: Precision, dimensions: usize) -> Result<Boxed<()>, Error> {
    open(hardware, precision, dimensions)
}

pub fn open<U: CustomForces>(
    hardware: &Hardware,
    precision: Precision,
    dimensions: usize,
) -> Result<Boxed<U>, Error> {
    struct Boxing;
    impl<U: CustomForces> WithBackend<Boxed<U>> for Boxing {
        fn run(self, backend: impl Backend + Send + Sync + 'static) -> Boxed<U> {
            Box::new(backend)
        }
    }
    hardware.open_for(precision, dimensions, Boxing)
}

/// Something to do with a backend of any type.
pub trait WithBackend<Output> {
    /// Does it.
    fn run(self, backend: impl Backend + Send + Sync + 'static) -> Output;
}

impl Hardware {
    /// Visits the force on each of some valid bodies, whose ids count from 0. The CPU is handed one at a time, so
    /// that no copy of them all is made.
    pub(crate) fn sum_forces(
        &self,
        range: &Range,
        rules: &Rules<'_>,
        count: usize,
        bodies: &mut dyn Iterator<Item = Body>,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Error> {
        let (&Range { precision, dimensions, .. }, is_cpu) = (range, self.backend == BackendKind::Cpu);
        let Footprint { held, stepping, .. } =
            Footprint::new(self.backend.name(), range, &(*rules).into(), &[]);
        memory::ensure_each(
            count,
            held + if is_cpu { stepping } else { memory::STATE },
            "sum the forces on",
        )?;
        let mut engine = open_plain(self, precision, dimensions)?;
        if let Some(cpu) = engine.as_cpu() {
            cpu.load_each(count, bodies);
        } else {
            let (bodies, progress) = (bodies.collect(), Progress::start(count as u32));
            engine.load(&State { bodies, ..State::empty(dimensions, precision, progress) })?;
        }
        engine.forces(rules, &(), visit)
    }

    /// Opens an empty backend, and hands it to `work`.
    #[doc(hidden)]
    pub fn open_for<Output>(
        &self,
        precision: Precision,
        dimensions: usize,
        work: impl WithBackend<Output>,
    ) -> Result<Output, Error> {
        Ok(match (self.backend, precision, dimensions) {
            (BackendKind::Cpu, ..) => work.run(cpu(self, precision, dimensions)?),
            #[cfg(feature = "gpu")]
            (BackendKind::Gpu, ..) => work.run(gpu(self, precision, dimensions)?),
            #[cfg(not(feature = "gpu"))]
            (BackendKind::Gpu, ..) => {
                return Err(refused("this program was built without the feature `gpu` of the crate `motes`"));
            }
            (_, Precision::F32, 2) => work.run(HeapWorld::<f32, 2>::with_capacity(HOST_CAPACITY)),
            (_, Precision::F32, _) => work.run(HeapWorld::<f32, 3>::with_capacity(HOST_CAPACITY)),
            (_, _, 2) => work.run(HeapWorld::<f64, 2>::with_capacity(HOST_CAPACITY)),
            (_, _, _) => work.run(HeapWorld::<f64, 3>::with_capacity(HOST_CAPACITY)),
        })
    }
}

fn cpu(hardware: &Hardware, precision: Precision, dimensions: usize) -> Result<Cpu, Error> {
    let mut options = motes_cpu::Options::default();
    options.threads = hardware.threads;
    options.instructions = hardware.instructions;
    Cpu::new(precision, dimensions, &options).map_err(refused)
}

#[cfg(feature = "gpu")]
fn gpu(hardware: &Hardware, precision: Precision, dimensions: usize) -> Result<motes_gpu::Gpu, Error> {
    if precision != Precision::F32 {
        return Err(refused("the GPU offers only f32; set precision = \"f32\", or use the cpu backend"));
    }
    let mut options = motes_gpu::Options::default();
    options.device.clone_from(&hardware.device);
    #[cfg(feature = "wgpu-30")]
    options.shared_device.clone_from(&hardware.shared_device);
    motes_gpu::Gpu::new(dimensions, &options).map_err(not_started)
}
