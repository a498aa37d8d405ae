//! Where a world comes from, and noticing when that changes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use motes::recording::{Recording, Session};
use motes::{BackendKind, Builtin, Error, Scene};
use serde::{Deserialize, Serialize};

use super::platform::MOST_BODIES;
use super::{About, Scales};
use crate::wire;

const TABLES: [&str; 6] = ["csv", "tsv", "npy", "xyz", "extxyz", "dump"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(with = "wire")]
    pub bytes: Vec<u8>,
}

/// A built-in scene, a scene file, a table or a recording.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub path: PathBuf,
    /// As for `--set`.
    pub overrides: Vec<String>,
    /// These are read in place of any on a disk.
    pub files: Vec<File>,
}

fn is_table(path: &Path) -> bool {
    path.extension().is_some_and(|end| TABLES.iter().any(|table| end.eq_ignore_ascii_case(table)))
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), overrides: Vec::new(), files: Vec::new() }
    }

    /// The same scene with this many bodies in its first group.
    pub(super) fn with_count(&self, count: usize) -> Self {
        const KEY: &str = "bodies.0.count=";
        let others = self.overrides.iter().filter(|text| !text.starts_with(KEY)).cloned();
        Self { overrides: others.chain([format!("{KEY}{count}")]).collect(), ..self.clone() }
    }

    /// A scene with this text, and the same tables.
    pub fn with_text(&self, text: impl Into<Vec<u8>>) -> Self {
        let mut new = self.clone();
        if is_table(&self.path) || Recording::is_at(&self.path) {
            new.path.set_extension("toml");
        }
        let name = new.path.display().to_string();
        new.files.retain(|file| file.name != name);
        new.files.push(File { name, bytes: text.into() });
        new
    }

    fn given(&self) -> Option<&[u8]> {
        self.files.iter().find(|file| self.path == Path::new(&file.name)).map(|file| &file.bytes[..])
    }

    fn builtin(&self) -> Option<Builtin> {
        Builtin::named(self.path.to_str()?).ok().filter(|_| !self.path.is_file())
    }

    /// With its text.
    fn scene(&self) -> Result<(Scene, String), Error> {
        let overrides: Vec<_> = self.overrides.iter().map(String::as_str).collect();
        let tables = self.builtin().map_or(&[][..], |builtin| builtin.tables).iter();
        let given = self.files.iter().map(|file| (&file.name[..], &file.bytes[..]));
        let files: Vec<_> = given.chain(tables.map(|&(name, text)| (name, text.as_bytes()))).collect();
        let parse = |text: String| Ok((Scene::parse_at(&self.path, &text, &files, &overrides)?, text));
        match (self.given(), self.builtin()) {
            _ if is_table(&self.path) => {
                let name = toml::Value::from(&*self.path.file_name().unwrap_or_default().to_string_lossy());
                let text = |dimensions| {
                    format!("dimensions = {dimensions}\ndt = 0.001\nsteps = 0\n\n[[bodies]]\nfile = {name}\n")
                };
                parse(text(2)).or_else(|_| parse(text(3)))
            }
            (None, Some(builtin)) => parse(builtin.text.into()),
            (given, _) => parse(Scene::decode(&self.path, given)?),
        }
    }

    /// Whether its count is the number of all its bodies.
    fn is_resizable(&self) -> bool {
        const TRIAL: usize = 64;
        self.with_count(TRIAL).scene().is_ok_and(|(scene, _)| scene.state().bodies.len() == TRIAL)
    }
}

/// The scene or the recording among some files, or else their first table.
impl From<Vec<File>> for Source {
    fn from(files: Vec<File>) -> Self {
        let main = files.iter().min_by_key(|file| is_table(file.name.as_ref()));
        Self {
            path: main.map(|file| file.name.clone()).unwrap_or_default().into(),
            overrides: Vec::new(),
            files,
        }
    }
}

/// A source that has been read.
pub struct Opened {
    pub source: Source,
    pub about: About,
    /// A recording has none.
    pub text: Option<String>,
    /// The built-in scene, if that is its text.
    pub builtin: Option<Builtin>,
    pub reads_tables: bool,
    pub inputs: Vec<PathBuf>,
}

impl Opened {
    /// With a session on the CPU, and any warnings.
    pub fn read(source: Source) -> Result<(Self, Session, Vec<String>), Error> {
        if !Recording::is_at(&source.path) {
            let (scene, text) = source.scene()?;
            // An empty world is where building starts.
            let warnings = if scene.state().bodies.is_empty() { &[] } else { scene.warnings() };
            return Ok((
                Self::of(source, &scene, Some(text))?,
                Session::new(&scene, BackendKind::Cpu)?,
                warnings.into(),
            ));
        }
        if !source.overrides.is_empty() {
            return Err(Error::input("--set cannot change a recording"));
        }
        let recording =
            source.given().map_or_else(|| Recording::read(&source.path), Recording::from_bytes)?;
        let opened = Self::of(source, recording.scene(), None)?;
        Ok((
            opened,
            Session::replay(&recording, BackendKind::Cpu)?,
            recording.warning().into_iter().collect(),
        ))
    }

    fn of(source: Source, scene: &Scene, text: Option<String>) -> Result<Self, Error> {
        let count = scene.state().bodies.len();
        if count > MOST_BODIES {
            return Err(Error::input(format!(
                "this world has {count} bodies, and the limit here is {MOST_BODIES}"
            )));
        }
        let about = About {
            name: scene.name().into(),
            description: scene.description().into(),
            view: scene.view().clone(),
            start: scene.state().clone(),
            settings: scene.settings().clone(),
            steps: scene.steps(),
            scales: Scales::of(scene.state()),
            resizable: text.is_some() && source.is_resizable(),
            again: false,
        };
        let builtin = source.builtin();
        let reads_tables = scene.inputs().len() > 1
            || source.files.iter().any(|file| source.path != Path::new(&file.name) || is_table(&source.path))
            || builtin.is_some_and(|builtin| !builtin.tables.is_empty());
        let builtin = builtin.filter(|_| source.given().is_none());
        Ok(Self { source, about, text, builtin, reads_tables, inputs: scene.inputs().into() })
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
