//! A scene, with the choices that firmware has to make ahead of time.

use std::path::PathBuf;

use motes_core::extras::Layout;
use motes_core::glam::DVec2;
use motes_core::{Body, Fault, Features, Force, Real, Record, Shape};
use motes_embedded::{Colouring, HOST_CAPACITY, HeapWorld, Lack, View};

use crate::{Column, Error, Scene, Settings, State};

/// Unless told otherwise, a scene plays in this many pictures: ten seconds, at 30 a second.
const FRAMES: u64 = 300;
/// How far a scene with emitters is run, to see how many bodies it comes to.
const TRIAL_STEPS: u64 = 100_000;

/// A scene on its way to a board. [`source`](super::source) turns it into code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoardScene {
    /// For the status line.
    pub name: String,
    /// The most bodies at one time. With emitters, it starts as the most that a trial run needed. Raise it to
    /// leave room for those that a player adds.
    pub capacity: usize,
    /// The step at which it ends.
    pub steps: u64,
    /// How many steps lie between pictures. It starts as what plays the scene in 300.
    pub steps_per_frame: u64,
    /// Whether the foot of the screen has a status line.
    pub status: bool,
    /// Whether each body has room for a force that acts on it alone.
    pub pushes: bool,
    /// Whether contacts keep neighbour lists, which take a third of the time and in 2D about 40 bytes more a body.
    /// [`source`](super::source) leaves them out where they alone would not fit.
    pub neighbour_lists: bool,
    view: View,
    settings: Settings,
    pub(super) state: State,
    pub(super) inputs: Vec<PathBuf>,
}

impl BoardScene {
    /// Takes a scene of up to 8,192 bodies.
    ///
    /// # Errors
    ///
    /// If it has more, or if the trial run of a scene with emitters fails.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let mut board = Self {
            name: scene.name().to_owned(),
            capacity: scene.state().bodies.len(),
            steps: scene.steps(),
            steps_per_frame: scene.steps().div_ceil(FRAMES).max(1),
            status: true,
            pushes: false,
            neighbour_lists: Features::of(&scene.rules(), 0).has(Features::CONTACT)
                && scene.rules().boundary.is_none(),
            view: view(scene),
            settings: scene.settings().clone(),
            state: scene.state().clone(),
            inputs: scene.inputs().to_vec(),
        };
        board.check()?;
        if !board.settings.emitters.is_empty() {
            board.capacity =
                typed!(board, scene => most_bodies(scene)).map_err(|fault| board.failed(fault))?;
        }
        Ok(board)
    }

    /// The bytes of RAM that its world and its painter take. The stack needs 2 KB more, or 5 KB with the
    /// pyramid.
    pub fn ram(&self) -> usize {
        super::source::ram(std::slice::from_ref(self))
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let (name, bodies, capacity) = (&self.name, self.state.bodies.len(), self.capacity);
        Err(Error::input(if bodies > capacity {
            format!(
                "{name} starts with {bodies} bodies, {} more than its capacity of {capacity}",
                bodies - capacity
            )
        } else if capacity > HOST_CAPACITY {
            let over = capacity - HOST_CAPACITY;
            format!(
                "{name} needs room for {capacity} bodies, {over} more than the {HOST_CAPACITY} that a board can have"
            )
        } else if !self.state.springs.is_empty() {
            format!("{name} starts with the springs of friction stretched, which constant data cannot hold")
        } else if self.steps_per_frame == 0 {
            format!("{name} needs at least one step per frame")
        } else {
            return Ok(());
        }))
    }

    pub(super) fn failed(&self, fault: Fault<Lack>) -> Error {
        Error::run(format!("{}: {fault}", self.name))
    }

    pub(super) fn with_type<T: Real, const D: usize, R>(
        &self,
        run: impl FnOnce(&motes_embedded::Scene<'_, T, D>) -> R,
    ) -> R {
        let bodies: Vec<Record<T, D>> = self.state.bodies.iter().map(Record::from).collect();
        let numbers = optional_columns::<T>(&self.state.bodies);
        let columns: Vec<_> = numbers.iter().map(|(feature, numbers)| (*feature, &numbers[..])).collect();
        let mut scene = motes_embedded::Scene::new(&self.name, self.settings.rules(), &bodies, self.view);
        scene.progress = self.state.progress;
        scene.columns = &columns;
        scene.capacity = self.capacity;
        scene.steps = self.steps;
        scene.steps_per_frame = self.steps_per_frame;
        scene.view.status = self.status;
        let wanted = [(self.pushes, Features::PUSH), (self.neighbour_lists, Features::NEIGHBOUR_LISTS)];
        scene.extra_features =
            wanted.iter().filter(|one| one.0).fold(Features::NONE, |all, one| all.with(one.1));
        run(&scene)
    }
}

/// Each optional column that a body uses, with its numbers for one body after another.
fn optional_columns<T: Real>(bodies: &[Body]) -> Vec<(Features, Vec<T>)> {
    let mut features: Vec<_> = Column::used_by(bodies).into_iter().map(Column::feature).collect();
    features.dedup();
    // The others are in the records themselves.
    features.retain(|&feature| Layout::of(feature).width() > 0);
    let numbers = |layout: Layout| {
        let mut numbers = vec![T::ZERO; layout.width() * bodies.len()];
        bodies
            .iter()
            .enumerate()
            .for_each(|(index, body)| layout.pack(body, &mut numbers[layout.row(index)]));
        numbers
    };
    features.into_iter().map(|feature| (feature, numbers(Layout::of(feature)))).collect()
}

fn most_bodies<T: Real, const D: usize>(
    scene: &motes_embedded::Scene<'_, T, D>,
) -> Result<usize, Fault<Lack>> {
    let mut world = HeapWorld::with_capacity(HOST_CAPACITY);
    world.start(scene)?;
    (0..scene.steps.min(TRIAL_STEPS)).try_fold(scene.bodies.len(), |most, _| {
        // A step needs room for what it emits before it has removed anything.
        let (bodies, emitted) = (world.bodies().len(), world.progress().emitted);
        world.advance(&scene.rules, &(), 1)?;
        Ok(most.max(bodies + (world.progress().emitted - emitted) as usize))
    })
}

/// The scene's own frame, or else its arena, or else all that it starts with and a margin.
fn view(scene: &Scene) -> View {
    let rules = scene.rules();
    let corners = |shape: &Shape| match *shape {
        Shape::Box { min, max } => [min, max],
        Shape::Ball { center, radius } => [center - radius, center + radius],
        _ => Default::default(),
    };
    let [min, max] = match (scene.view().frame, rules.arena) {
        (Some(frame), _) => [frame.min, frame.max],
        (None, Some(arena)) => corners(&arena.shape).map(|corner| corner.truncate()),
        (None, None) => {
            let bodies = scene.state().bodies.iter().chain(scene.settings().emitted_bodies());
            let points = bodies
                .flat_map(|body| [-1.0, 1.0].map(|side| body.position + side * (body.half + body.radius)))
                .chain(rules.conductors.iter().flat_map(|conductor| corners(&conductor.shape)))
                .chain(rules.forces.iter().filter_map(|force| match force {
                    Force::Attractor(attractor) => Some(attractor.at),
                    _ => None,
                }))
                .map(|point| [point.truncate(); 2]);
            let [min, max] =
                points.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([DVec2::ZERO; 2]);
            let side = (max - min).max_element();
            let margin = if side > 0.0 { 0.1 * side } else { 1.0 };
            [min - margin, max + margin]
        }
    };
    let mut view = View::new(min, max);
    view.y_down = scene.view().y_down;
    view.colouring = match scene.view().colour {
        crate::view::Colouring::Kind => Colouring::Kind,
        crate::view::Colouring::Speed => Colouring::Speed,
        _ => Colouring::Plain,
    };
    view
}
