//! A world that is being played with, and the log from which a computer replays that.

use core::fmt::{self, Write};

use motes_core::backend::PHYSICS_VERSION;
use motes_core::glam::DVec3;
use motes_core::{Backend, Body, Fault, Force, Real, Spoon, StateHash};

use crate::{Features, Full, Input, Lack, Scene, Storage, World};

/// A tilt needs a copy of the scene's forces, which is on the stack.
const MOST_TILTED_FORCES: usize = 8;

/// A world that is being played with. It writes each input to a log, such as a serial port, which `motes record` turns
/// into a recording. Until it is touched, it has the hashes of a plain run.
///
/// ```
/// use motes_embedded::motes_core::glam::{DVec2, DVec3};
/// use motes_embedded::motes_core::{Force, Record, Rules, Vector, Weight};
/// use motes_embedded::{Input, Scene, Session, View, world};
///
/// const RULES: Rules = Rules::new(0.5, &[Force::Weight(Weight::new(DVec3::NEG_Y))]);
/// const VIEW: View = View::new(DVec2::NEG_ONE, DVec2::ONE);
/// const SCENE: Scene<f32, 2> = Scene::new("drop", RULES, &[Record::new(0, Vector::ZERO, 1.0)], VIEW);
///
/// let (mut world, mut log) = (<world!(f32, 2, SCENE.plan())>::new(), String::new());
/// let mut session = Session::start(&mut world, &SCENE, &mut log)?;
/// session.apply(Input::Tilt(DVec3::X))?;
/// session.advance(2)?;
/// assert_eq!(session.world().bodies()[0].velocity, Vector([1.0, 0.0]));
/// assert!(log.ends_with("motes 0 tilt 3ff 0 0\r\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Session<'a, T, const D: usize, S, L> {
    world: &'a mut World<T, D, S>,
    scene: &'a Scene<'a, T, D>,
    tilt: Option<DVec3>,
    spoon: Spoon,
    log: L,
}

impl<'a, T: Real, const D: usize, S: Storage<T, D>, L: Write> Session<'a, T, D, S, L> {
    /// Goes to the start of a scene.
    pub fn start(world: &'a mut World<T, D, S>, scene: &'a Scene<'a, T, D>, log: L) -> Result<Self, Lack> {
        let mut session = Self { world, scene, tilt: None, spoon: Spoon::default(), log };
        session.restart(scene).map(|()| session)
    }

    /// Goes to the start of a scene again, or to that of another.
    pub fn restart(&mut self, scene: &'a Scene<'a, T, D>) -> Result<(), Lack> {
        self.world.start(scene)?;
        self.scene = scene;
        self.tilt = None;
        self.spoon = Spoon::default();
        let hash = self.world.state_hash();
        self.note(format_args!("start {PHYSICS_VERSION} {hash}"));
        Ok(())
    }

    /// The world.
    pub fn world(&self) -> &World<T, D, S> {
        self.world
    }

    /// The scene.
    pub fn scene(&self) -> &'a Scene<'a, T, D> {
        self.scene
    }

    /// The acceleration that the scene itself gives its first `weight`. Without one, it cannot be tilted.
    pub fn weight(&self) -> Option<DVec3> {
        self.scene.rules.forces.iter().find_map(|force| match force {
            Force::Weight(weight) => Some(weight.acceleration),
            _ => None,
        })
    }

    /// Does something now, and logs it. Says whether the world has the body or the weight that it names: if not, or after
    /// an error, nothing has changed. Numbers are trusted to be what a scene would accept, or the replay is refused.
    pub fn apply(&mut self, input: Input) -> Result<bool, Lack> {
        let is_done = match input {
            Input::Tilt(_) if self.weight().is_none() => false,
            Input::Tilt(_) if self.scene.rules.forces.len() > MOST_TILTED_FORCES => {
                return Err(Full::new("forces in a scene that tilts", MOST_TILTED_FORCES).into());
            }
            Input::Tilt(acceleration) => {
                self.tilt = Some(acceleration);
                true
            }
            Input::Stir(spoon) => {
                self.spoon = spoon;
                true
            }
            Input::Add(body) => self.add(body).map(|()| true)?,
            Input::Remove(id) => self.world.remove(id).is_some(),
            Input::ApplyForce { id, force } => self.world.apply_force(id, force)?,
            Input::ApplyImpulse { id, impulse } => self.world.apply_impulse(id, impulse),
        };
        if is_done {
            self.note(format_args!("{input}"));
        }
        Ok(is_done)
    }

    fn add(&mut self, mut body: Body) -> Result<(), Lack> {
        // Every record has room for a kind.
        Lack::check::<S::Features>(Features::of_body(&body).without(Features::KIND))?;
        body.parent = None;
        body.id = self.world.add((&body).into())?;
        self.world.write_at(self.world.body_count() - 1, &body);
        Ok(())
    }

    /// Takes `count` steps, as [`World::advance`] does.
    pub fn advance(&mut self, count: u64) -> Result<(), Fault<Lack>> {
        let (mut rules, mut forces) = (self.scene.rules, heapless::Vec::<_, MOST_TILTED_FORCES>::new());
        if let Some(tilt) = self.tilt {
            forces.extend(rules.forces.iter().copied());
            let is_weight = |force: &&mut Force| matches!(force, Force::Weight(_));
            if let Some(Force::Weight(weight)) = forces.iter_mut().find(is_weight) {
                weight.acceleration = tilt;
            }
            rules.forces = &forces;
        }
        // A copy, whose numbers the compiler can round once for all bodies.
        let spoon = self.spoon;
        self.world.advance(&rules, &spoon, count)
    }

    /// The hash of the state, which is logged. A replay checks each one, and ends at the last.
    pub fn log_hash(&mut self) -> StateHash {
        let hash = self.world.state_hash();
        self.note(format_args!("hash {hash}"));
        hash
    }

    fn note(&mut self, words: fmt::Arguments<'_>) {
        // A port that fails must not stop the game. The replay finds what is missing.
        let _ = write!(self.log, "motes {} {words}\r\n", self.world.progress().step);
    }
}
