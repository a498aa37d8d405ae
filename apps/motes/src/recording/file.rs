//! A recording's file. None of these tags and defaults may ever change.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use motes_core::glam::DVec3;

use super::{Action, Entry, Note, Recording, Stir};
use crate::check::Range;
use crate::files::checkpoint::{
    Envelope, OwnedRules, Taken, Value, choice, each_field, put_field, record, unknown, variant,
};
use crate::files::{MAX_FILE_BYTES, read_bytes, write_atomically};
use crate::limits::MOST_STEPS;
use crate::picture::{Colouring, View};
use crate::{Error, Scene, Settings, State};

const ENVELOPE: Envelope = Envelope { magic: b"\x89MOTESR\n", format: 1, noun: "recording" };

impl Recording {
    /// The usual extension of its file.
    pub const EXTENSION: &str = "recording";

    /// Whether a path is meant as a recording: by its extension, or else by how the file begins.
    pub fn is_at(path: &Path) -> bool {
        let mut magic = [0; 8];
        // Reading a pipe would take bytes from whoever reads it next.
        let mut begins = || File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case(Self::EXTENSION))
            || path.is_file() && begins() && magic == *ENVELOPE.magic
    }

    /// Reads and checks a file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_bytes(&path.display().to_string(), &read_bytes(path, MAX_FILE_BYTES)?)
    }

    /// Writes it. Whatever happens, the file holds either its old contents or the whole recording.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let bytes = self.to_bytes();
        write_atomically(path, |out| out.write_all(&bytes))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = ENVELOPE.head();
        put_field(&mut out, 1, |out| self.physics_version.put(out));
        put_field(&mut out, 2, |out| out.extend(self.scene.name().as_bytes()));
        put_field(&mut out, 3, |out| self.scene.settings().put(out));
        put_field(&mut out, 4, |out| self.scene.state().put(out));
        put_field(&mut out, 5, |out| self.scene.view().put(out));
        put_field(&mut out, 6, |out| self.entries.put(out));
        Envelope::seal(out)
    }

    /// Reads the contents of a file. Messages call it `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let read = ENVELOPE.contents(bytes).and_then(Self::take_sections);
        read.map_err(|why| Error::input(format!("cannot replay {name}: {why}")))
    }

    fn take_sections(bytes: &[u8]) -> Taken<Self> {
        let mut sections = [None; 6];
        each_field(bytes, |tag, field| {
            let place = usize::from(tag).checked_sub(1).and_then(|index| sections.get_mut(index));
            place.map(|place| *place = Some(field)).ok_or_else(|| unknown("list of sections", tag))
        })?;
        let [Some(physics), Some(name), Some(settings), Some(state), Some(view), Some(entries)] = sections
        else {
            return Err("a section is missing".into());
        };
        let (settings, state, view) = (Settings::take(settings)?, State::take(state)?, View::take(view)?);
        let range = Range::new(state.precision, state.dimensions);
        let sound = range.settings(&settings);
        let sound =
            sound.and_then(|()| state.bodies.iter().try_for_each(|body| range.member(body, &settings)));
        sound.map_err(|complaint| complaint.to_string())?;
        view.check().map_err(|error| error.to_string())?;

        let entries: Vec<Entry> = Value::take(entries)?;
        let Some(&Entry { step: steps @ ..=MOST_STEPS, note: Note::Hash(_) }) = entries.last() else {
            return Err(format!("it must end with a hash, within {MOST_STEPS} steps"));
        };
        if state.progress.step != 0 || !entries.is_sorted_by_key(|entry| entry.step) {
            return Err("its steps are out of order".into());
        }
        let scene = Scene::from_parts(Value::take(name)?, state, settings, steps, view);
        Ok(Self { scene, physics_version: Value::take(physics)?, entries })
    }
}

record!(Entry = Entry { step: 0, note: Note::Hash(0) }; 1 step = 0, 2 note = Note::Hash(0));
choice!(Note; 1 Action(action), 2 Hash(hash));
record!(Stir = Stir::default(); 1 at = DVec3::ZERO, 2 radius = 0.0, 3 velocity = DVec3::ZERO, 4 rate = 0.0,
    5 axis = DVec3::ZERO);
record!(View = View::default(); 1 width = 1024, 2 height = None, 3 frame = None, 4 y_down = false,
    5 colour = Colouring::Density, 6 exposure = 1.0, 7 tilt = 62.0, 8 azimuth = 25.0, 9 field = false,
    10 circles = false, 11 trails = 0);
choice!(Colouring; 1 Density, 2 Speed, 3 Mass, 4 Charge, 5 Clump);

impl Value for usize {
    fn put(&self, out: &mut Vec<u8>) {
        (*self as u64).put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        u64::take(bytes)?.try_into().map_err(|_| "a count is too large".into())
    }
}

impl Value for Settings {
    fn put(&self, out: &mut Vec<u8>) {
        OwnedRules::new(&self.rules()).put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        Ok(OwnedRules::take(bytes)?.borrowed().into())
    }
}

/// The fields of the actions that set something moving.
#[derive(Default)]
struct Motion {
    which: u32,
    velocity: DVec3,
    turn: f64,
    fixed: bool,
}

record!(Motion = Motion::default(); 1 which = 0, 2 velocity = DVec3::ZERO, 3 turn = 0.0, 4 fixed = false);

impl Value for Action {
    fn put(&self, out: &mut Vec<u8>) {
        let (tag, bytes) = match *self {
            Self::Stir(stir) => (1, stir.encoded()),
            Self::Launch { id, velocity, turn, fixed } => {
                (2, Motion { which: id, velocity, turn, fixed }.encoded())
            }
            Self::Add(body) => (3, body.encoded()),
            Self::Remove(id) => (4, id.encoded()),
            Self::DriveConductor { index, velocity } => {
                (5, Motion { which: index, velocity, ..Motion::default() }.encoded())
            }
            Self::Rules(ref settings) => (6, settings.encoded()),
        };
        put_field(out, tag, |out| out.extend(bytes));
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (tag, field) = variant(bytes)?;
        match tag {
            1 => Value::take(field).map(Self::Stir),
            2 => Value::take(field).map(|Motion { which, velocity, turn, fixed }| Self::Launch {
                id: which,
                velocity,
                turn,
                fixed,
            }),
            3 => Value::take(field).map(Self::Add),
            4 => Value::take(field).map(Self::Remove),
            5 => Value::take(field)
                .map(|Motion { which, velocity, .. }| Self::DriveConductor { index: which, velocity }),
            6 => Value::take(field).map(|settings| Self::Rules(Box::new(settings))),
            _ => Err(unknown("Action", tag)),
        }
    }
}
