//! The public face: options, errors, and the choice of precision, dimension and threads.

use std::fmt;

use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::{
    Backend, Body, ContactSpring, CustomForces, Event, Fault, Features, Mutual, Precision, Progress, Rules,
};

use crate::custom::Custom;
use crate::engine::Engine;
use crate::instructions::Instructions;
use crate::near::MOST_PAIRS;
use crate::pool::Pool;
use crate::saved::Saved;

/// What a [`Cpu`] runs on. Neither choice changes a result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `None` shares rayon's pool, which has a thread for each core.
    pub threads: Option<usize>,
    /// `None` takes the fastest that the processor has.
    pub instructions: Option<Instructions>,
}

/// Why the CPU backend cannot start or go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A world has 2 or 3 dimensions, not this many.
    Dimensions(usize),
    /// This processor lacks the instruction set.
    Instructions(Instructions),
    /// No instruction set has this name.
    UnknownInstructions(String),
    /// The threads could not be started, for this reason.
    Threads(String),
    /// So many bodies overlap that listing the pairs would take gigabytes. The step is left half done.
    TooManyPairs,
    /// Emitters have used up the ids.
    OutOfIds,
    /// There is too little memory to list the pairs of neighbours. The step is left half done.
    OutOfMemory,
    /// The integrator is `radau`, and the world is not in `f64`.
    RadauInF32,
    /// MPI cannot be used, for this reason.
    Mpi(&'static str),
    /// The world uses this, which cannot be spread over ranks.
    NotOnRanks(&'static str),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dimensions(count) => write!(f, "a world has 2 or 3 dimensions, not {count}"),
            Self::Instructions(set) => {
                let available: Vec<_> =
                    Instructions::available().into_iter().map(Instructions::name).collect();
                write!(f, "this processor lacks {set}; it has {}", available.join(", "))
            }
            Self::UnknownInstructions(name) => {
                let names = Instructions::ALL.map(Instructions::name).join(", ");
                write!(f, "{name:?} is no instruction set; they are {names}")
            }
            Self::Threads(reason) => write!(f, "cannot start the threads: {reason}"),
            Self::RadauInF32 => write!(f, "radau needs a world in f64"),
            Self::Mpi(reason) => write!(f, "cannot use MPI: {reason}"),
            Self::NotOnRanks(name) => {
                write!(
                    f,
                    "this world uses {name}, which cannot be spread over MPI ranks; run it as one process"
                )
            }
            Self::OutOfIds => write!(f, "the emitters have used up all {} ids", u32::MAX),
            Self::OutOfMemory => write!(f, "too little memory to list the pairs of bodies that are close"),
            Self::TooManyPairs => {
                write!(
                    f,
                    "more than {MOST_PAIRS} pairs of bodies are in reach of each other; \
                     give them a smaller radius or cutoff, or more room"
                )
            }
        }
    }
}

impl std::error::Error for Error {}

#[derive(Debug)]
enum AnyEngine {
    F32In2(Engine<f32, 2>),
    F32In3(Engine<f32, 3>),
    F64In2(Engine<f64, 2>),
    F64In3(Engine<f64, 3>),
}

macro_rules! with_engine {
    ($any:expr, $engine:ident => $run:expr) => {
        match $any {
            AnyEngine::F32In2($engine) => $run,
            AnyEngine::F32In3($engine) => $run,
            AnyEngine::F64In2($engine) => $run,
            AnyEngine::F64In3($engine) => $run,
        }
    };
}

pub(crate) trait AnyCustom: Custom<f32, 2> + Custom<f32, 3> + Custom<f64, 2> + Custom<f64, 3> {}

impl<U: CustomForces> AnyCustom for U {}

/// The CPU backend. Use it through [`Backend`], or let the `motes` crate do that.
///
/// ```
/// use motes_core::{Backend, Body, Force, Precision, Progress, Rules, Weight, glam::DVec3};
/// use motes_cpu::{Cpu, Options};
///
/// let mut cpu = Cpu::new(Precision::F32, 2, &Options::default())?;
/// cpu.load(Progress::start(1), &[Body::at(DVec3::ZERO)])?;
/// cpu.step(&Rules::new(0.5, &[Force::Weight(Weight::new(DVec3::NEG_Y))]), &(), 2)?;
/// cpu.read(&mut |body| assert_eq!(body.velocity, DVec3::NEG_Y))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Cpu {
    engine: Box<AnyEngine>,
    pool: Pool,
    device: String,
}

impl Cpu {
    /// An empty world.
    pub fn new(precision: Precision, dimensions: usize, options: &Options) -> Result<Self, Error> {
        let pool = Pool::new(options)?;
        let workers = pool.workers;
        let engine = Box::new(match (precision, dimensions) {
            (Precision::F32, 2) => AnyEngine::F32In2(Engine::new(workers)),
            (Precision::F32, 3) => AnyEngine::F32In3(Engine::new(workers)),
            (_, 2) => AnyEngine::F64In2(Engine::new(workers)),
            (_, 3) => AnyEngine::F64In3(Engine::new(workers)),
            _ => return Err(Error::Dimensions(dimensions)),
        });
        Ok(Self { engine, device: pool.to_string(), pool })
    }

    /// Copies the state, over whatever was saved there.
    #[doc(hidden)]
    pub fn save_into(&self, saved: &mut Saved) {
        with_engine!(&*self.engine, engine => saved.take_from(engine));
    }

    /// Copies it back, if it is of this precision and dimension.
    #[doc(hidden)]
    pub fn restore_from(&mut self, saved: &Saved) -> bool {
        with_engine!(&mut *self.engine, engine => saved.give_to(engine))
    }

    /// Fills an empty world with so many bodies, whose ids count from 0.
    #[doc(hidden)]
    pub fn load_each(&mut self, count: usize, bodies: &mut dyn Iterator<Item = Body>) {
        with_engine!(&mut *self.engine, engine => {
            engine.bodies.reserve(count);
            bodies.for_each(|body| engine.append(&[body]));
        });
    }

    /// Copies each body's position or velocity into a row with a number for each dimension, in id order.
    #[doc(hidden)]
    pub fn read_motion(&self, velocity: bool, rows: &mut [f64]) {
        with_engine!(&*self.engine, engine => engine.read_motion(velocity, rows));
    }

    fn in_pool<R: Send>(&mut self, work: impl FnOnce(&mut AnyEngine) -> R + Send) -> R {
        let (bodies, any) = (self.body_count(), &mut *self.engine);
        let (result, alone) = self.pool.run(bodies, |workers| {
            with_engine!(any, engine => engine.use_workers(workers));
            work(any)
        });
        with_engine!(any, engine => engine.use_workers(alone));
        result
    }

    // These are not generic, so a program with a force of its own compiles that force and nothing more.

    #[inline(never)]
    fn step_any(
        &mut self,
        rules: &Rules<'_>,
        custom: &dyn AnyCustom,
        count: u64,
    ) -> Result<(), Fault<Error>> {
        self.in_pool(|any| with_engine!(any, engine => engine.steps(rules, custom, count)))
    }

    #[inline(never)]
    fn forces_any(
        &mut self,
        rules: &Rules<'_>,
        custom: &dyn AnyCustom,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Error> {
        self.in_pool(|any| with_engine!(any, engine => engine.sum_forces(rules, custom)))?;
        with_engine!(&*self.engine, engine => engine.visit_forces(rules, custom, visit));
        Ok(())
    }

    #[inline(never)]
    fn inspect_pyramid_any(
        &mut self,
        force: &Mutual,
        order: &mut dyn FnMut(u32),
        cell: &mut dyn FnMut(&CellReport),
    ) {
        with_engine!(&mut *self.engine, engine => engine.inspect_pyramid(force, order, cell));
    }

    #[inline(never)]
    fn inspect_pairs_any(
        &mut self,
        rules: Option<&Rules<'_>>,
        visit: &mut dyn FnMut(u32, u32),
    ) -> Result<(), Error> {
        with_engine!(&mut *self.engine, engine => engine.inspect_pairs(rules, visit))
    }
}

impl Backend for Cpu {
    type Error = Error;

    fn device(&self) -> &str {
        &self.device
    }

    fn supports(&self) -> Features {
        let is_f32 = matches!(*self.engine, AnyEngine::F32In2(_) | AnyEngine::F32In3(_));
        Features::ALL.in_precision(if is_f32 { Precision::F32 } else { Precision::F64 })
    }

    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Error> {
        with_engine!(&mut *self.engine, engine => engine.load(progress, bodies));
        Ok(())
    }

    fn load_springs(&mut self, springs: &[ContactSpring]) -> Result<(), Error> {
        with_engine!(&mut *self.engine, engine => engine.granular.load(springs))
    }

    fn read_springs(&mut self, visit: &mut dyn FnMut(&ContactSpring)) -> Result<(), Error> {
        with_engine!(&*self.engine, engine => engine.read_springs(visit));
        Ok(())
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Error> {
        Ok(with_engine!(&mut *self.engine, engine => engine.edit(body)))
    }

    fn read_one(&mut self, id: u32) -> Result<Option<Body>, Error> {
        Ok(with_engine!(&*self.engine, engine => engine.read_one(id)))
    }

    fn append_in_place(&mut self, bodies: &[Body]) -> Result<bool, Error> {
        with_engine!(&mut *self.engine, engine => engine.append(bodies));
        Ok(true)
    }

    fn remove_in_place(&mut self, id: u32) -> Result<bool, Error> {
        Ok(with_engine!(&mut *self.engine, engine => engine.remove(id)))
    }

    fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
    ) -> Result<(), Fault<Error>> {
        self.step_any(rules, custom, count)
    }

    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Error>> {
        with_engine!(&mut *self.engine, engine => engine.events = Some(Vec::new()));
        let outcome = self.step_any(rules, custom, count);
        with_engine!(&mut *self.engine, engine => engine.events.take()).iter().flatten().for_each(log);
        outcome
    }

    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Error> {
        self.forces_any(rules, custom, visit)
    }

    fn progress(&self) -> Progress {
        with_engine!(&*self.engine, engine => engine.progress)
    }

    fn body_count(&self) -> usize {
        with_engine!(&*self.engine, engine => engine.count())
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Error> {
        with_engine!(&*self.engine, engine => engine.read(visit));
        Ok(())
    }

    fn inspect_pyramid(
        &mut self,
        force: &Mutual,
        order: &mut dyn FnMut(u32),
        cell: &mut dyn FnMut(&CellReport),
    ) -> Result<(), Error> {
        self.inspect_pyramid_any(force, order, cell);
        Ok(())
    }

    fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        self.inspect_pairs_any(None, visit)
    }

    fn inspect_pairs_under(
        &mut self,
        rules: &Rules<'_>,
        visit: &mut dyn FnMut(u32, u32),
    ) -> Result<(), Error> {
        self.inspect_pairs_any(Some(rules), visit)
    }
}
