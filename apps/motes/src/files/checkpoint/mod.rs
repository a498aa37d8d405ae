//! Checkpoints. `docs/checkpoints.md` describes the format.

mod envelope;
mod rules;
mod state;
mod value;

use std::path::Path;

use motes_core::Rules;
use motes_core::backend::PHYSICS_VERSION;

pub(crate) use self::envelope::Envelope;
pub(crate) use self::rules::OwnedRules;
pub(crate) use self::value::{Taken, Value, choice, each_field, put_field, record, unknown, variant};
use super::input::read_bytes;
use super::{MAX_FILE_BYTES, Mark, write_atomically};
use crate::{Error, State};

const ENVELOPE: Envelope = Envelope { magic: b"\x89MOTES\r\n", format: 1, noun: "checkpoint" };

/// Tells one scene from another, the same way in every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    rules: u64,
    bodies: u64,
}

impl Fingerprint {
    /// The fingerprint of a scene, from its state and rules at the start.
    pub fn of(start: &State, rules: &Rules<'_>) -> Self {
        let mut bytes = OwnedRules::new(rules).encoded();
        (start.dimensions as u32).put(&mut bytes);
        start.precision.put(&mut bytes);
        let fnv1a = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        Self { rules: bytes.iter().fold(0xCBF2_9CE4_8422_2325, fnv1a), bodies: start.hash().0 }
    }
}

/// All that is needed to carry a run on, on any backend and any machine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The state when it was taken.
    pub state: State,
    /// The scene that the run began with.
    pub scene: Fingerprint,
    /// The physics version of the release that took it.
    pub physics_version: u32,
    /// The names of the run's custom forces, in order.
    pub custom_forces: Vec<String>,
    /// How far each of the run's growing files had come.
    pub marks: Vec<Mark>,
    rules: OwnedRules,
}

record!(Fingerprint = Fingerprint::default(); 1 rules = 0, 2 bodies = 0);
record!(Mark = Mark::default(); 1 label = String::new(), 2 head = 0, 3 length = 0, 4 checksum = 0,
    5 memo = Vec::new());

impl Checkpoint {
    /// A checkpoint of a state under its present rules, with no custom forces and no marks.
    pub fn new(state: State, rules: &Rules<'_>, scene: Fingerprint) -> Self {
        let rules = OwnedRules::new(rules);
        Self {
            state,
            scene,
            physics_version: PHYSICS_VERSION,
            custom_forces: Vec::new(),
            marks: Vec::new(),
            rules,
        }
    }

    /// The rules when it was taken, which a program may have changed from the scene's.
    pub fn rules(&self) -> Rules<'_> {
        self.rules.borrowed()
    }

    /// The mark with this label.
    pub fn mark(&self, label: &str) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.label == label)
    }

    /// Refuses another scene or other custom forces. Returns a warning if the physics version differs.
    pub fn check(&self, scene: Fingerprint, custom_forces: &[&str]) -> Result<Option<String>, Error> {
        let different = |what| Err(Error::input(format!("the checkpoint is of a different scene: {what}")));
        let same_physics = self.physics_version == PHYSICS_VERSION;
        if self.scene.rules != scene.rules {
            return different("its dt, forces or other settings are not this scene's");
        }
        // Generated bodies take their speeds from the forces, so other physics may give other bits.
        if self.scene.bodies != scene.bodies && same_physics {
            return different("it began with other bodies");
        }
        if self.custom_forces != custom_forces {
            let (saved, given) = (self.custom_forces.join(", "), custom_forces.join(", "));
            let message =
                format!("the checkpoint needs the custom forces [{saved}], but this run has [{given}]");
            return Err(Error::input(message));
        }
        Ok((!same_physics).then(|| {
            format!(
                "the checkpoint has physics version {} and this release has {PHYSICS_VERSION}, \
                 so the run continues with different rounding",
                self.physics_version
            )
        }))
    }

    /// Reads and checks a checkpoint file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_bytes(&path.display().to_string(), &read_bytes(path, MAX_FILE_BYTES)?)
    }

    /// Writes it. Whatever happens, the file holds either the old checkpoint or the new.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let bytes = self.to_bytes();
        // A file that would not open again must not take the place of one that does.
        if OwnedRules::take(&self.rules.encoded()).as_ref() != Ok(&self.rules) {
            return Err(Error::run(format!("{}: a checkpoint cannot hold these rules", path.display())));
        }
        write_atomically(path, |out| out.write_all(&bytes))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = ENVELOPE.head();
        put_field(&mut out, 1, |out| self.physics_version.put(out));
        put_field(&mut out, 2, |out| self.scene.put(out));
        put_field(&mut out, 3, |out| self.rules.put(out));
        put_field(&mut out, 4, |out| self.state.put(out));
        self.custom_forces.put_unless(&Vec::new(), 5, &mut out);
        self.marks.put_unless(&Vec::new(), 6, &mut out);
        Envelope::seal(out)
    }

    /// Reads the contents of a file. Messages call it `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let read = ENVELOPE.contents(bytes).and_then(Self::take_sections);
        read.map_err(|why| Error::input(format!("cannot resume from {name}: {why}")))
    }

    fn take_sections(bytes: &[u8]) -> Taken<Self> {
        let mut read = Self::new(state::blank(), &Rules::new(0.0, &[]), Fingerprint::default());
        let mut seen = 0u8;
        each_field(bytes, |tag, field| {
            match tag {
                1 => read.physics_version = Value::take(field)?,
                2 => read.scene = Value::take(field)?,
                3 => read.rules = Value::take(field)?,
                4 => read.state = Value::take(field)?,
                5 => read.custom_forces = Value::take(field)?,
                6 => read.marks = Value::take(field)?,
                _ => return Err(unknown("list of sections", tag)),
            }
            seen |= 1 << (tag - 1);
            Ok(())
        })?;
        if seen & 0b1111 != 0b1111 {
            return Err("a section is missing".into());
        }
        let conductors = read.rules().conductors.len();
        let orphan =
            read.state.bodies.iter().find(|body| body.parent.is_some_and(|p| usize::from(p) >= conductors));
        match orphan {
            Some(body) => Err(format!("body {} is in a conductor that does not exist", body.id)),
            None => Ok(read),
        }
    }
}
