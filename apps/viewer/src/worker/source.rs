//! Where a world comes from, and noticing when that changes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use motes::recording::Recording;
use motes::{Error, Scene};

/// A built-in scene, a scene file or a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub path: PathBuf,
    /// As for `--set`.
    pub overrides: Vec<String>,
}

pub enum Loaded {
    Scene(Scene),
    Recording(Recording),
}

impl Loaded {
    pub fn scene(&self) -> &Scene {
        match self {
            Self::Scene(scene) => scene,
            Self::Recording(recording) => recording.scene(),
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        match self {
            Self::Scene(scene) => scene.warnings().to_vec(),
            Self::Recording(recording) => recording.warning().into_iter().collect(),
        }
    }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), overrides: Vec::new() }
    }

    /// The same scene with this many bodies in its first group.
    pub fn with_count(&self, count: usize) -> Self {
        const KEY: &str = "bodies.0.count=";
        let others = self.overrides.iter().filter(|text| !text.starts_with(KEY)).cloned();
        Self { path: self.path.clone(), overrides: others.chain([format!("{KEY}{count}")]).collect() }
    }

    pub(super) fn load(&self) -> Result<Loaded, Error> {
        let overrides: Vec<_> = self.overrides.iter().map(String::as_str).collect();
        match Recording::is_at(&self.path) {
            false => Scene::load_with(&self.path, &overrides).map(Loaded::Scene),
            true if overrides.is_empty() => Recording::read(&self.path).map(Loaded::Recording),
            true => Err(Error::input("--set cannot change a recording")),
        }
    }

    /// Whether its count is the number of all its bodies.
    pub(super) fn is_resizable(&self) -> bool {
        const TRIAL: usize = 64;
        self.with_count(TRIAL).load().is_ok_and(|loaded| loaded.scene().state().bodies.len() == TRIAL)
    }
}

/// Some files, and how each last looked.
#[derive(Default)]
pub struct Watch(Vec<(PathBuf, Stamp)>);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    pub fn add(&mut self, path: &Path) {
        if self.0.iter().all(|(known, _)| known != path) {
            self.0.push((path.into(), stamp(path)));
        }
    }

    /// Whether any differs from when it was last asked. One that has gone is taken to be in mid-save.
    pub fn changed(&mut self) -> bool {
        let mut changed = false;
        for (path, known) in &mut self.0 {
            let now = stamp(path);
            changed |= now.is_some() && now != *known;
            *known = now;
        }
        changed
    }
}
