//! The suite that proves a Motes backend gives the same bits as the others.
//!
//! Each scene has one snapshot, which all backends must match. [`check`] runs them all:
//!
//! ```no_run
//! use motes_cpu::{Cpu, Options};
//!
//! let passed = motes_conformance::check(|precision, dimensions| {
//!     Cpu::new(precision, dimensions, &Options::default()).ok()
//! })?;
//! println!("{passed} scenes match");
//! # Ok::<(), motes_conformance::Failures>(())
//! ```
//!
//! A backend is held only to the scenes that it [supports](Backend::supports), so one that was written for an
//! earlier release needs none of the later laws. It does need the corrections of each new physics version.
//!
//! # A backend of your own
//!
//! This is all that one has to implement. It hands the work to the reference backend, which `motes-embedded` has with
//! its feature `alloc`. Where a hash differs, [`motes::verify`] names the step, the body and the field: give it the
//! [scene](Case::scene) on the embedded backend, and by [`build_on`](motes::SimulationBuilder::build_on) on yours.
//!
//! ```
//! use motes_core::glam::DVec3;
//! use motes_core::{Backend, Body, CustomForces, Event, Fault, Progress, Rules};
//! use motes_embedded::{HeapWorld, Lack};
//!
//! struct Mine(HeapWorld<f32, 2>);
//!
//! impl Backend for Mine {
//!     type Error = Lack;
//!
//!     fn device(&self) -> &str {
//!         "my chip"
//!     }
//!     fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Lack> {
//!         self.0.load(progress, bodies)
//!     }
//!     fn edit(&mut self, body: &Body) -> Result<bool, Lack> {
//!         self.0.edit(body)
//!     }
//!     fn step_logged(
//!         &mut self,
//!         rules: &Rules<'_>,
//!         custom: &impl CustomForces,
//!         count: u64,
//!         log: &mut dyn FnMut(&Event),
//!     ) -> Result<(), Fault<Lack>> {
//!         self.0.step_logged(rules, custom, count, log)
//!     }
//!     fn forces(
//!         &mut self,
//!         rules: &Rules<'_>,
//!         custom: &impl CustomForces,
//!         visit: &mut dyn FnMut(DVec3),
//!     ) -> Result<(), Lack> {
//!         self.0.forces(rules, custom, visit)
//!     }
//!     fn progress(&self) -> Progress {
//!         self.0.progress()
//!     }
//!     fn body_count(&self) -> usize {
//!         self.0.body_count()
//!     }
//!     fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Lack> {
//!         self.0.read(visit)
//!     }
//!     fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Lack> {
//!         self.0.inspect_pairs(visit)
//!     }
//! }
//!
//! // One scene at a time, while the backend is young.
//! let case = motes_conformance::CASES.iter().find(|case| case.name() == "pyramid-floor").unwrap();
//! case.check(&mut Mine(HeapWorld::with_capacity(4096)))?;
//! # Ok::<(), motes_conformance::Failures>(())
//! ```

mod shortcuts;
mod subject;
mod transcript;

use std::fmt;

use motes::Scene;
use motes_core::{Backend, Features, Precision};

#[doc(hidden)]
pub use self::subject::Subject;

/// A scene, and what every backend must make of it.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    name: &'static str,
    scene: &'static str,
    snapshot: &'static str,
}

/// The scenes that use only [release 1's features](Features::RELEASE_1), which every backend has.
pub const CASES: &[Case] = include!(concat!(env!("OUT_DIR"), "/cases.rs"));

/// The scenes that use later features.
#[doc(hidden)]
pub const EXTENDED_CASES: &[Case] = include!(concat!(env!("OUT_DIR"), "/extended.rs"));

/// Every scene of the suite.
pub fn cases() -> impl Iterator<Item = &'static Case> {
    CASES.iter().chain(EXTENDED_CASES)
}

impl Case {
    /// The scene's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The scene.
    pub fn scene(&self) -> Scene {
        Scene::parse(self.scene).unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    /// Names something that the scene uses and that is not among these features.
    pub fn needs_beyond(&self, supported: Features) -> Option<&'static str> {
        let scene = self.scene();
        let bodies = &scene.state().bodies;
        let of_rules = Features::of(&scene.rules(), bodies.len());
        bodies.iter().map(Features::of_body).fold(of_rules, Features::with).without(supported).name_one()
    }

    /// What a backend of the scene's precision and dimension makes of it, as the snapshot has it. Each stage
    /// comes before those that depend on it, so the first line that differs points at the faulty one. The
    /// text is for people, and its form may change.
    pub fn transcript(&self, backend: &mut impl Backend) -> String {
        pollster::block_on(transcript::write(&self.scene(), &mut subject::Blocking(backend)))
    }

    /// Holds a backend of the scene's precision and dimension to this one snapshot.
    pub fn check(&self, backend: &mut impl Backend) -> Result<(), Failures> {
        pollster::block_on(self.check_async(&mut subject::Blocking(backend)))?;
        shortcuts::check(backend).map_err(|why| Failures(vec![format!("{}: {why}", self.name)]))
    }

    /// The same for a backend that cannot block.
    #[doc(hidden)]
    pub async fn check_async(&self, backend: &mut impl Subject) -> Result<(), Failures> {
        match self.first_difference(&transcript::write(&self.scene(), backend).await) {
            Some(difference) => Err(Failures(vec![difference])),
            None => Ok(()),
        }
    }

    fn first_difference(&self, transcript: &str) -> Option<String> {
        // A backend need not show its pyramid. The forces and the hashes still depend on it.
        let shows_pyramid = transcript.lines().any(transcript::is_about_pyramid);
        let mut expected = (self.snapshot.lines().skip(1).skip_while(|line| *line != "---").skip(1))
            .filter(|line| shows_pyramid || !transcript::is_about_pyramid(line));
        let mut found = transcript.lines();
        loop {
            match (expected.next(), found.next()) {
                (None, None) => return None,
                (expected, found) if expected != found => {
                    let [expected, found] = [expected, found].map(|line| line.unwrap_or("nothing more"));
                    return Some(format!("{}:\n  expected {expected}\n  found    {found}", self.name));
                }
                _ => {}
            }
        }
    }
}

/// The first line that differs in each scene that a backend failed.
#[derive(Clone, PartialEq, Eq)]
pub struct Failures(Vec<String>);

impl fmt::Display for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|failure| write!(f, "\n{failure}"))
    }
}

impl fmt::Debug for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failures {}

/// Runs the whole suite, and returns how many scenes matched.
///
/// `open` makes an empty backend of some precision and dimension. It may give `None` for `f64`, which a
/// backend need not offer. A scene that the backend does not support is left out, with a line on standard error.
pub fn check<B: Backend>(mut open: impl FnMut(Precision, usize) -> Option<B>) -> Result<usize, Failures> {
    let (mut passed, mut failures) = (0, Vec::new());
    for case in cases() {
        let scene = case.scene();
        match open(scene.state().precision, scene.state().dimensions) {
            Some(mut backend) => match case.needs_beyond(backend.supports()) {
                Some(feature) => eprintln!("{} is left out: the backend lacks {feature}", case.name),
                None => match case.check(&mut backend) {
                    Ok(()) => passed += 1,
                    Err(Failures(differences)) => failures.extend(differences),
                },
            },
            None if scene.state().precision == Precision::F32 => {
                failures.push(format!("{}: no backend opened", case.name))
            }
            None => {}
        }
    }
    if passed == 0 && failures.is_empty() {
        failures.push("the backend supports no scene".into());
    }
    if failures.is_empty() { Ok(passed) } else { Err(Failures(failures)) }
}
