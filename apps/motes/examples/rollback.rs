//! Two peers play one game of Breakout. Each hears the other's input late, guesses it meanwhile, and rolls back when
//! it guessed wrong. They run on different backends, and still end on one hash.

use motes::glam::DVec3;
use motes::{BackendKind, Error, Scene, Simulation, Snapshot, Touched};

const FRAMES: usize = 600;
const STEPS_IN_A_FRAME: u64 = 10;
/// Their ids are 0 and 1.
const PLAYERS: usize = 2;
const BRICK: u8 = 1;

const COURT: &str = r#"
    dt = 0.002
    bodies = [
        { radius = 0.5, rows = [{ x = -3, y = -4, vy = 6 }, { x = 3, y = -4, vy = 6 }] },
        { shape = "lattice", count = 24, min = [-8, 1], max = [8, 7], hx = 0.9, hy = 0.5, fixed = true, kind = 1 },
    ]
    forces = [{ type = "contact", stiffness = 1e4 }]
    arena = { shape = "box", min = [-8, -8], max = [8, 8] }
    collisions = { type = "solid" }
"#;

/// What a player really does: steer left, not at all, or right.
fn input(player: usize, frame: usize) -> i8 {
    ((frame / (17 + 6 * player) + player) % 3) as i8 - 1
}

struct Peer {
    player: usize,
    /// How many frames late the other's inputs arrive.
    delay: usize,
    world: Simulation,
    /// For each frame so far: the world before it, and the inputs that it was played with.
    history: Vec<(Snapshot, [i8; PLAYERS])>,
    rollbacks: usize,
}

impl Peer {
    fn new(player: usize, delay: usize, backend: BackendKind) -> Result<Self, Error> {
        let mut world = Simulation::builder(&Scene::parse(COURT)?).backend(backend).build()?;
        world.keep_touches(true);
        Ok(Self { player, delay, world, history: Vec::new(), rollbacks: 0 })
    }

    /// Plays up to a frame, knowing the other's inputs for the frames before `known`. It guesses that they stay.
    fn catch_up(&mut self, frames: usize, known: usize) -> Result<(), Error> {
        let own = self.player;
        let believed = |frame: usize| -> [i8; PLAYERS] {
            std::array::from_fn(|player| match known.checked_sub(1) {
                _ if player == own => input(player, frame),
                Some(last) => input(player, frame.min(last)),
                None => 0,
            })
        };
        if let Some(wrong) = (0..self.history.len()).find(|&frame| self.history[frame].1 != believed(frame)) {
            self.world.restore(&self.history[wrong].0)?;
            self.history.truncate(wrong);
            self.rollbacks += 1;
        }
        (self.history.len()..frames).try_for_each(|frame| self.play(believed(frame)))
    }

    fn play(&mut self, inputs: [i8; PLAYERS]) -> Result<(), Error> {
        self.history.push((self.world.save()?, inputs));
        for _ in 0..STEPS_IN_A_FRAME {
            for (id, steering) in (0..).zip(inputs) {
                self.world.apply_force(id, 12.0 * f64::from(steering) * DVec3::X)?;
            }
            self.world.step(1)?;
        }
        // A brick breaks once a ball has bounced off it.
        for event in self.world.take_touches().into_iter().filter(|event| !event.begins) {
            if let Touched::Body(id) = event.touch.other
                && self.world.body(id)?.is_some_and(|body| body.kind == BRICK)
            {
                self.world.remove_body(id)?;
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut hashes = Vec::new();
    for mut peer in [Peer::new(0, 3, BackendKind::Cpu)?, Peer::new(1, 8, BackendKind::Embedded)?] {
        let bodies = peer.world.body_count();
        (1..=FRAMES).try_for_each(|frames| peer.catch_up(frames, frames.saturating_sub(peer.delay)))?;
        peer.catch_up(FRAMES, FRAMES)?;
        let (hash, broken) = (peer.world.hash()?, bodies - peer.world.body_count());
        println!(
            "{}: {} rollbacks, {broken} bricks broken, hash {hash}",
            peer.world.backend(),
            peer.rollbacks
        );
        assert!(peer.rollbacks > 0 && broken > 0);
        hashes.push(hash);
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}

#[test]
fn the_peers_end_on_one_hash() {
    main().unwrap();
}
