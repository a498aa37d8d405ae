//! The suite that proves a Motes backend gives the same bits as the others.
//!
//! Each scene has one snapshot, which all backends must match. Run them all with one call:
//!
//! ```no_run
//! use motes_cpu::{Cpu, Options};
//!
//! let passed = motes_conformance::check(|precision, dimensions| {
//!     Cpu::new(precision, dimensions, &Options::default()).ok()
//! });
//! println!("{} scenes match", passed.unwrap());
//! ```

mod transcript;

use std::fmt;

use motes::Scene;
use motes_core::{Backend, Precision};

pub use transcript::Stir;

/// A scene, and what every backend must make of it.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    name: &'static str,
    scene: &'static str,
    snapshot: &'static str,
}

/// Every scene of the suite.
pub const CASES: &[Case] = include!(concat!(env!("OUT_DIR"), "/cases.rs"));

impl Case {
    /// The scene's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The scene.
    pub fn scene(&self) -> Scene {
        Scene::parse(self.scene).unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    /// What a backend of the scene's precision and dimension makes of it, as the snapshot has it. Each stage
    /// comes before those that depend on it, so the first line that differs points at the faulty one.
    pub fn transcript(&self, backend: &mut (impl Backend + Backend<Stir>)) -> String {
        transcript::write(&self.scene(), backend)
    }

    fn first_difference(&self, transcript: &str) -> Option<String> {
        let mut expected = self.snapshot.lines().skip(1).skip_while(|line| *line != "---").skip(1);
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
/// backend need not offer.
pub fn check<B: Backend + Backend<Stir>>(
    mut open: impl FnMut(Precision, usize) -> Option<B>,
) -> Result<usize, Failures> {
    let (mut passed, mut failures) = (0, Vec::new());
    for case in CASES {
        let scene = case.scene();
        match open(scene.state().precision, scene.state().dimensions) {
            Some(mut backend) => match case.first_difference(&transcript::write(&scene, &mut backend)) {
                Some(difference) => failures.push(difference),
                None => passed += 1,
            },
            None if scene.state().precision == Precision::F32 => {
                failures.push(format!("{}: no backend opened", case.name))
            }
            None => {}
        }
    }
    if failures.is_empty() { Ok(passed) } else { Err(Failures(failures)) }
}
