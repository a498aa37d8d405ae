//! Checkpoints. `docs/checkpoints.md` describes the format.

mod envelope;
mod formulas;
mod pieces;
mod rules;
mod springs;
mod state;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod value;

use std::path::Path;

use motes_core::Rules;
use motes_core::backend::PHYSICS_VERSION;

pub(crate) use self::envelope::Envelope;
pub(crate) use self::state::Packed;
pub(crate) use self::value::{Taken, Value, choice, put_field, record, unknown, variant};
use super::input::read_bytes;
use super::{MAX_FILE_BYTES, Mark, write_atomically};
use crate::spread::Store;
use crate::{Body, Error, Progress, Settings, State, memory};

const ENVELOPE: Envelope = Envelope { magic: b"\x89MOTES\r\n", format: 1, noun: "checkpoint" };

/// The tag of the state's section.
const STATE: u16 = 4;

/// Tells one scene from another, the same way in every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    rules: u64,
    bodies: u64,
}

impl Fingerprint {
    pub fn of(start: &State, settings: &Settings) -> Self {
        let mut bytes = settings.encoded();
        (start.dimensions as u32).put(&mut bytes);
        start.precision.put(&mut bytes);
        let fnv1a = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        Self { rules: bytes.iter().fold(0xCBF2_9CE4_8422_2325, fnv1a), bodies: start.hash().0 }
    }
}

/// All that is needed to carry a scene's run on, on any backend, any machine and any later release.
///
/// ```
/// use motes::{Scene, Simulation, files::Checkpoint};
///
/// let scene = Scene::load("swarm")?;
/// let mut first = Simulation::new(&scene)?;
/// first.step(10)?;
/// let bytes = first.checkpoint()?.to_bytes();
///
/// let mut second = Simulation::new(&scene)?;
/// second.resume(&Checkpoint::from_bytes(&bytes)?)?;
/// assert_eq!(second.hash()?, first.hash()?);
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    state: Stored,
    pub(crate) settings: Settings,
    /// The scene that the run began with.
    pub(crate) scene: Fingerprint,
    physics_version: u32,
    /// Their names, in order.
    pub(crate) custom_forces: Vec<String>,
    /// How far each of the run's growing files had come.
    pub(crate) marks: Vec<Mark>,
}

/// A state as a checkpoint keeps it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stored {
    Packed(Box<Packed>),
    /// It stays on its ranks.
    Spread(State),
}

impl From<Packed> for Stored {
    fn from(packed: Packed) -> Self {
        Self::Packed(Box::new(packed))
    }
}

impl From<&State> for Stored {
    fn from(state: &State) -> Self {
        if state.spread.is_some() { Self::Spread(state.clone()) } else { Packed::from(state).into() }
    }
}

impl Stored {
    pub fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        match self {
            Self::Packed(packed) => Box::new(packed.bodies()),
            Self::Spread(state) => Box::new(state.each_body()),
        }
    }
}

record!(Fingerprint = Fingerprint::default(); 1 rules = 0, 2 bodies = 0);
record!(Mark = Mark::default(); 1 label = String::new(), 2 head = 0, 3 length = 0, 4 checksum = 0,
    5 memo = Vec::new());

impl Checkpoint {
    /// With no custom forces and no marks.
    pub(crate) fn new(state: impl Into<Stored>, settings: Settings, scene: Fingerprint) -> Self {
        let (custom_forces, marks) = Default::default();
        Self { state: state.into(), settings, scene, physics_version: PHYSICS_VERSION, custom_forces, marks }
    }

    /// Unpacks the state.
    pub fn to_state(&self) -> State {
        match &self.state {
            Stored::Packed(packed) => packed.unpacked(),
            Stored::Spread(state) => state.gathered().into_owned(),
        }
    }

    /// As [`to_state`](Self::to_state), if there is memory for that and for `spare` bytes a body more. One that is
    /// spread over ranks stays there.
    pub(crate) fn try_to_state(&self, spare: usize) -> Result<State, Error> {
        match &self.state {
            Stored::Packed(packed) => {
                memory::ensure_each(packed.bodies().len(), memory::STATE + spare, "unpack")?;
                Ok(packed.unpacked())
            }
            Stored::Spread(state) => Ok(state.clone()),
        }
    }

    /// The step number and the tallies.
    pub fn progress(&self) -> Progress {
        match &self.state {
            Stored::Packed(packed) => packed.progress,
            Stored::Spread(state) => state.progress,
        }
    }

    /// The rules when it was taken, which a program may have changed from the scene's.
    pub fn rules(&self) -> Rules<'_> {
        self.settings.rules()
    }

    /// What to tell the user if it is from a release that rounds differently.
    pub fn warning(&self) -> Option<String> {
        (self.physics_version != PHYSICS_VERSION).then(|| {
            format!(
                "the checkpoint has physics version {} and this release has {PHYSICS_VERSION}, \
                 so the run continues with different rounding",
                self.physics_version
            )
        })
    }

    /// Refuses another scene or other custom forces.
    pub(crate) fn check(&self, scene: Fingerprint, custom_forces: &[&str]) -> Result<(), Error> {
        let different = |what| Err(Error::input(format!("the checkpoint is of a different scene: {what}")));
        if self.scene.rules != scene.rules {
            return different("its dt, forces or other settings are not this scene's");
        }
        // Generated bodies take their speeds from the forces, so other physics may give other bits.
        if self.scene.bodies != scene.bodies && self.physics_version == PHYSICS_VERSION {
            return different("it began with other bodies");
        }
        if self.custom_forces != custom_forces {
            let (saved, given) = (self.custom_forces.join(", "), custom_forces.join(", "));
            let message =
                format!("the checkpoint needs the custom forces [{saved}], but this run has [{given}]");
            return Err(Error::input(message));
        }
        Ok(())
    }

    /// Reads a checkpoint file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is damaged, or holds what only a newer release knows.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::take(&read_bytes(path, MAX_FILE_BYTES)?)
            .map_err(|why| Error::input(format!("cannot resume from {}: {why}", path.display())))
    }

    /// The same with the bodies on the ranks of an empty store.
    pub(crate) fn read_into(store: Store, path: &Path) -> Result<Self, Error> {
        let file = std::fs::File::open(path)
            .map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))?;
        pieces::read(file, store)
            .map_err(|why| Error::input(format!("cannot resume from {}: {why}", path.display())))
    }

    /// Writes it to a file.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. It then holds what it held before.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        match &self.state {
            Stored::Spread(state) => {
                write_atomically(path, |out| pieces::write(out, self.other_sections(), state))
            }
            Stored::Packed(packed) => {
                memory::ensure(2 * packed.size(), "write a checkpoint")?;
                let bytes = self.to_bytes();
                write_atomically(path, |out| out.write_all(&bytes))
            }
        }
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let [before, after] = self.other_sections();
        let mut out = [ENVELOPE.head(), before].concat();
        put_field(&mut out, STATE, |out| match &self.state {
            Stored::Packed(packed) => packed.put(out),
            Stored::Spread(state) => Packed::from(state).put(out),
        });
        out.extend(after);
        Envelope::seal(out)
    }

    /// Those before the state, and those after it.
    fn other_sections(&self) -> [Vec<u8>; 2] {
        let Self { state: _, settings, scene, physics_version, custom_forces, marks } = self;
        let [mut before, mut after] = [Vec::new(), Vec::new()];
        put_field(&mut before, 1, |out| physics_version.put(out));
        put_field(&mut before, 2, |out| scene.put(out));
        put_field(&mut before, 3, |out| settings.put(out));
        custom_forces.put_unless(&Vec::new(), 5, &mut after);
        marks.put_unless(&Vec::new(), 6, &mut after);
        [before, after]
    }

    /// Reads the contents of a file.
    ///
    /// # Errors
    ///
    /// If they are damaged, or hold what only a newer release knows.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::take(bytes).map_err(|why| Error::input(format!("cannot read the checkpoint: {why}")))
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        memory::ensure(2 * bytes.len(), "unpack it").map_err(|why| why.to_string())?;
        let [Some(physics), Some(scene), Some(settings), Some(state), custom_forces, marks] =
            ENVELOPE.sections(bytes)?
        else {
            return Err("a section is missing".into());
        };
        let read = Self {
            physics_version: Value::take(physics)?,
            scene: Value::take(scene)?,
            settings: Value::take(settings)?,
            state: Packed::take(state)?.into(),
            custom_forces: Value::take(custom_forces.unwrap_or_default())?,
            marks: Value::take(marks.unwrap_or_default())?,
        };
        read.state.bodies().try_for_each(|body| read.check_parent(&body))?;
        Ok(read)
    }

    fn check_parent(&self, body: &Body) -> Taken<()> {
        match body.parent.is_some_and(|parent| usize::from(parent) >= self.settings.conductors.len()) {
            true => Err(format!("body {} is in a conductor that does not exist", body.id)),
            false => Ok(()),
        }
    }
}
