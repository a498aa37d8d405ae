//! A recording's file. None of these tags and defaults may ever change.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use motes_core::glam::DVec3;

use super::{Action, Entry, Note, Recording, Stir};
use crate::check::Range;
use crate::files::checkpoint::{Envelope, Packed, Taken, Value, choice, put_field, record, unknown, variant};
use crate::files::{MAX_FILE_BYTES, read_bytes, write_atomically};
use crate::limits::MOST_STEPS;
use crate::view::{Colouring, Frame, View};
use crate::{Error, Scene, Settings};

const ENVELOPE: Envelope = Envelope { magic: b"\x89MOTESR\n", format: 1, noun: "recording" };

impl Recording {
    /// The usual extension of its file.
    pub const EXTENSION: &str = "recording";

    /// Whether a path is meant as a recording: by its extension, or else by how the file begins.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        let (path, mut magic) = (path.as_ref(), [0; 8]);
        // Reading a pipe would take bytes from whoever reads it next.
        let mut begins = || File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case(Self::EXTENSION))
            || path.is_file() && begins() && magic == *ENVELOPE.magic
    }

    /// Reads a recording's file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is damaged, or holds what only a newer release knows.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::take(&read_bytes(path, MAX_FILE_BYTES)?)
            .map_err(|why| Error::input(format!("cannot replay {}: {why}", path.display())))
    }

    /// Writes it to a file.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. It then holds what it held before.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let bytes = self.to_bytes();
        write_atomically(path, |out| out.write_all(&bytes))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = ENVELOPE.head();
        put_field(&mut out, 1, |out| self.physics_version.put(out));
        put_field(&mut out, 2, |out| out.extend(self.scene.name().as_bytes()));
        put_field(&mut out, 3, |out| self.scene.settings().put(out));
        put_field(&mut out, 4, |out| Packed::from(self.scene.state()).put(out));
        put_field(&mut out, 5, |out| self.scene.view().put(out));
        put_field(&mut out, 6, |out| self.entries.put(out));
        Envelope::seal(out)
    }

    /// Reads the contents of a file.
    ///
    /// # Errors
    ///
    /// If they are damaged, or hold what only a newer release knows.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::take(bytes).map_err(|why| Error::input(format!("cannot read the recording: {why}")))
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let [Some(physics), Some(name), Some(settings), Some(state), Some(view), Some(entries)] =
            ENVELOPE.sections(bytes)?
        else {
            return Err("a section is missing".into());
        };
        let (settings, state, view) =
            (Settings::take(settings)?, Packed::take(state)?.unpacked(), View::take(view)?);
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
    10 circles = false, 11 trails = 0, 12 chains = false);
record!(Frame = Frame::default(); 1 min = Default::default(), 2 max = Default::default());
choice!(Colouring; 1 Density, 2 Speed, 3 Mass, 4 Charge, 5 Clump, 6 Spin, 7 Kind);

impl Value for usize {
    fn put(&self, out: &mut Vec<u8>) {
        (*self as u64).put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        u64::take(bytes)?.try_into().map_err(|_| "a count is too large".into())
    }
}

/// The fields of the actions that set something moving.
#[derive(Debug, Default)]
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
            Self::Settings(ref settings) => (6, settings.encoded()),
            Self::ApplyForce { id, force } => (7, (id, force).encoded()),
            Self::ApplyImpulse { id, impulse } => (8, (id, impulse).encoded()),
            Self::Tilt(acceleration) => (9, acceleration.encoded()),
            Self::Set(body) => (10, body.encoded()),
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
            6 => Value::take(field).map(|settings| Self::Settings(Box::new(settings))),
            7 => Value::take(field).map(|(id, force)| Self::ApplyForce { id, force }),
            8 => Value::take(field).map(|(id, impulse)| Self::ApplyImpulse { id, impulse }),
            9 => Value::take(field).map(Self::Tilt),
            10 => Value::take(field).map(Self::Set),
            _ => Err(unknown("Action", tag)),
        }
    }
}
