//! A state of fixed capacity, stepped by the core's scalar code.

use core::marker::PhantomData;

use motes_core::backend::Broadphase;
use motes_core::extras::Layout;
use motes_core::glam::DVec3;
use motes_core::granular::Kept;
use motes_core::scalar::{self, Extras, FeatureSet, Full, Reach, SpatialHash};
use motes_core::space::{Geometry, Open};
use motes_core::{
    Body, Contact, ContactSpring, CustomForces, Event, Fault, Progress, Real, Record, Rules, StateHash,
    StateHasher, Vector,
};

use crate::storage::{Inline, is_hashed};
use crate::{Features, Lack, Scene, Storage};

/// Bodies in storage of fixed capacity. Name its type with [`world!`](crate::world!).
///
/// Whatever returns a [`Lack`] leaves the state as it was. Rules and bodies are trusted to be valid.
#[derive(Debug)]
pub struct World<T, const D: usize, S> {
    pub(crate) progress: Progress,
    pub(crate) storage: S,
    real: PhantomData<T>,
}

/// How many bodies `--backend embedded` holds on a host. A later release may raise it.
#[cfg(feature = "alloc")]
pub const HOST_CAPACITY: usize = 8192;

/// A [`World`] for a host, with code for any rules and its buffers on the heap.
///
/// ```
/// use motes_embedded::HeapWorld;
/// use motes_embedded::motes_core::{Backend, Body, Force, Progress, Rules, Wind, glam::DVec3};
///
/// let mut world = HeapWorld::<f64, 3>::with_capacity(100);
/// world.load(Progress::start(1), &[Body::default()])?;
/// world.step(&Rules::new(1.0, &[Force::Wind(Wind::new(DVec3::Z))]), &(), 2)?;
/// assert_eq!(world.bodies()[0].position.z(), 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "alloc")]
pub type HeapWorld<T, const D: usize> = World<T, D, crate::storage::Heap<T, D>>;

#[cfg(feature = "alloc")]
impl<T: Real, const D: usize> HeapWorld<T, D> {
    /// An empty world with room for this many bodies.
    pub fn with_capacity(bodies: usize) -> Self {
        Self { progress: Progress::start(0), storage: crate::storage::Heap::new(bodies), real: PhantomData }
    }
}

impl<T, const D: usize, S: Inline> World<T, D, S> {
    /// An empty world. As the first value of a `static` it takes no flash.
    pub const fn new() -> Self {
        Self { progress: Progress::start(0), storage: S::EMPTY, real: PhantomData }
    }
}

impl<T, const D: usize, S: Inline> Default for World<T, D, S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Real, const D: usize, S: Storage<T, D>> World<T, D, S> {
    pub(crate) const LAYOUT: Layout = Layout::of(S::Features::FEATURES);

    /// The most bodies that it holds.
    pub fn capacity(&self) -> usize {
        self.storage.capacity()
    }

    /// The bodies, in id order.
    pub fn bodies(&self) -> &[Record<T, D>] {
        self.storage.bodies()
    }

    /// The body with this id, to change anything but its id.
    pub fn body_mut(&mut self, id: u32) -> Option<&mut Record<T, D>> {
        let index = self.index_of(id)?;
        self.storage.parts().0.get_mut(index)
    }

    /// A copy of the body with this id, which also has the optional columns that a [`Record`] lacks.
    /// [`Backend::edit`](motes_core::Backend::edit) writes one back.
    pub fn body(&self, id: u32) -> Option<Body> {
        self.index_of(id).map(|index| self.read_at(index))
    }

    /// Refuses tracers in a world that has no code for them.
    fn admit(bodies: &[Record<T, D>]) -> Result<(), Lack> {
        if bodies.iter().any(|body| body.tracer) {
            Lack::check::<S::Features>(Features::TRACER)
        } else {
            Ok(())
        }
    }

    pub(crate) fn index_of(&self, id: u32) -> Option<usize> {
        self.bodies().binary_search_by_key(&id, |body| body.id).ok()
    }

    pub(crate) fn read_at(&self, index: usize) -> Body {
        let mut body = Body::from(&self.bodies()[index]);
        if const { Self::LAYOUT.width() > 0 } {
            Self::LAYOUT.unpack(&self.storage.extras()[Self::LAYOUT.row(index)], &mut body);
        }
        body
    }

    /// The plan has every column that the body uses.
    pub(crate) fn write_at(&mut self, index: usize, body: &Body) {
        let (bodies, extras, _) = self.storage.all_parts();
        bodies[index] = body.into();
        Self::LAYOUT.pack(body, &mut extras[Self::LAYOUT.row(index)]);
    }

    /// The step number and the tallies.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// The hash of the state, as `motes run` prints it.
    pub fn state_hash(&self) -> StateHash {
        let mut hasher = StateHasher::new(&self.progress);
        (0..self.bodies().len()).for_each(|index| hasher.add(&self.read_at(index)));
        if const { S::Features::FEATURES.has(Features::FRICTION) } {
            self.springs().for_each(|spring| hasher.add_spring(&spring));
        }
        hasher.finish()
    }

    /// What its contacts with friction remember, in order.
    pub fn springs(&self) -> impl Iterator<Item = ContactSpring> {
        self.storage.springs().iter().map_while(Kept::widened)
    }

    /// Replaces them. They are in order, and of bodies that it has.
    pub fn restore_springs(&mut self, springs: &[ContactSpring]) -> Result<(), Lack> {
        let room = self.storage.parts().1.springs;
        Full::take("contacts with friction", room, springs.len())?;
        let old = Kept::filled(room).len();
        room[..old].fill(Kept::EMPTY);
        room.iter_mut().zip(springs.iter().filter_map(Kept::rounded)).for_each(|(place, kept)| *place = kept);
        Ok(())
    }

    /// Replaces the state. The bodies are in ascending id order. Their optional columns are at their defaults, and
    /// there are no [springs](Self::restore_springs).
    pub fn restore(&mut self, progress: Progress, bodies: &[Record<T, D>]) -> Result<(), Lack> {
        Self::admit(bodies)?;
        self.make_room(bodies.len())?.copy_from_slice(bodies);
        self.storage.extras_mut().fill(T::ZERO);
        self.progress = progress;
        if const { S::Features::FEATURES.has(Features::FRICTION) } {
            self.restore_springs(&[])
        } else {
            Ok(())
        }
    }

    /// Goes to the start of a scene.
    pub fn start(&mut self, scene: &Scene<'_, T, D>) -> Result<(), Lack> {
        scene.columns.iter().try_for_each(|&(column, _)| Lack::check::<S::Features>(column))?;
        self.restore(scene.progress, scene.bodies)?;
        if const { Self::LAYOUT.width() > 0 } {
            for &(column, numbers) in scene.columns {
                let rows = self.storage.extras_mut().chunks_mut(Self::LAYOUT.width());
                let places = rows.flat_map(|row| &mut row[Self::LAYOUT.place_of(column)]);
                places.zip(numbers).for_each(|(place, &number)| *place = number);
            }
        }
        Ok(())
    }

    /// Adds a body under the next unused id, and returns that id.
    pub fn add(&mut self, mut body: Record<T, D>) -> Result<u32, Lack> {
        Self::admit(&[body])?;
        body.id = self.progress.next_id;
        let next_id = body.id.checked_add(1).ok_or(Full::new("ids", u32::MAX as usize))?;
        let count = self.bodies().len();
        self.make_room(count + 1)?[count] = body;
        self.storage.extras_mut()[Self::LAYOUT.row(count)].fill(T::ZERO);
        self.progress.next_id = next_id;
        Ok(body.id)
    }

    /// Removes the body with this id, and returns it.
    pub fn remove(&mut self, id: u32) -> Option<Body> {
        let (body, count) = (self.body(id)?, self.bodies().len());
        let (storage, rows, scratch) = self.storage.all_parts();
        let extras = Extras { layout: Self::LAYOUT, rows };
        let mut world = scalar::World { progress: &mut self.progress, storage, extras, count };
        world.remove_body::<S::Features>(id, scratch.springs);
        self.storage.resize(count - 1);
        Some(body)
    }

    /// Adds to the force on one body, for the next step only. Says whether there is such a body. The plan needs
    /// [`Features::PUSH`].
    pub fn apply_force(&mut self, id: u32, force: DVec3) -> Result<bool, Lack> {
        Lack::check::<S::Features>(Features::PUSH)?;
        Ok(self.change(id, |body| body.push += DVec3::from(Vector::<f64, D>::parameter(force))))
    }

    /// Changes the momentum of one body at once, unless it is fixed. Says whether there is such a body.
    pub fn apply_impulse(&mut self, id: u32, impulse: DVec3) -> bool {
        self.change(id, |body| body.apply_impulse(impulse))
    }

    fn change(&mut self, id: u32, change: impl FnOnce(&mut Body)) -> bool {
        let Some(index) = self.index_of(id) else { return false };
        let mut body = self.read_at(index);
        change(&mut body);
        self.write_at(index, &body);
        true
    }

    /// Takes `count` steps. Pass `&()` for no force of your own. After a [`Lack`], the state is that of the
    /// last whole step.
    pub fn advance(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
    ) -> Result<(), Fault<Lack>> {
        self.advance_logged(rules, custom, count, None)
    }

    #[inline]
    pub(crate) fn advance_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        mut log: Option<&mut (dyn FnMut(&Event) + '_)>,
    ) -> Result<(), Fault<Lack>> {
        let bodies = self.bodies().len();
        if !rules.emitters.is_empty() {
            self.storage.resize(self.capacity());
        }
        let (storage, rows, mut scratch) = self.storage.all_parts();
        let extras = Extras { layout: Self::LAYOUT, rows };
        let mut world = scalar::World { progress: &mut self.progress, storage, extras, count: bodies };
        let result = (0..count).try_for_each(|_| {
            scalar::step_with::<S::Features, T, D>(
                &mut world,
                &mut scratch,
                rules,
                custom,
                log.as_deref_mut(),
            )
        });
        let bodies = world.count;
        self.storage.resize(bodies);
        result
    }

    /// Lists the ids of each pair of bodies that touch at the front of `room`: the lower first, in ascending
    /// order. It is an error if they do not all fit. It does not look across a boundary.
    pub fn touching<'r>(&mut self, room: &'r mut [(u32, u32)]) -> Result<&'r [(u32, u32)], Lack> {
        let mut count = 0;
        self.visit_touching(Open, |a, b| {
            if let Some(place) = room.get_mut(count) {
                *place = (a, b);
            }
            count += 1;
        })?;
        Ok(Full::take("pairs", room, count)?)
    }

    /// A world that has no room for a spatial hash tries every pair.
    pub(crate) fn visit_touching(
        &mut self,
        geometry: impl Geometry<T, D>,
        mut visit: impl FnMut(u32, u32),
    ) -> Result<(), Lack> {
        let (bodies, scratch) = self.storage.parts();
        if const { is_hashed(S::Features::FEATURES) } {
            let mut hash = SpatialHash::within(geometry, Reach::Radius, scratch.buckets, scratch.entries);
            hash.rebuild(bodies)?;
            hash.propose(bodies, &mut |a, b| {
                if a < b {
                    visit(bodies[a].id, bodies[b].id);
                }
            })?;
            return Ok(());
        }
        for (index, a) in bodies.iter().enumerate() {
            for b in &bodies[index + 1..] {
                if !a.tracer
                    && !b.tracer
                    && Contact::touches(geometry.offset(a.position, b.position), a.radius + b.radius)
                {
                    visit(a.id, b.id);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn make_room(&mut self, count: usize) -> Result<&mut [Record<T, D>], Lack> {
        if count > self.capacity() {
            return Err(Full::new("bodies", self.capacity()).into());
        }
        self.storage.resize(count);
        Ok(self.storage.parts().0)
    }
}
