//! The bodies, in id order, as blocks of columns.

mod arrivals;

use std::ops::Range;

use motes_core::extras::Layout;
use motes_core::glam::DVec3;
use motes_core::pairs::Store;
use motes_core::spin::{Axial, Spins};
use motes_core::{Body, Features, Particle, Record, Vector};
use rayon::prelude::*;

use crate::lanes::{self, Lanes, Scalar};
use crate::motion::First;
use crate::workers::Workers;

/// Bodies in a block. One block's columns and sums fit the first-level cache.
pub(crate) const BLOCK: usize = 256;
/// With fewer bodies, a pass over them is over before another thread could join in.
const WORTH_SHARING: usize = 4096;

/// One column of a block, aligned for the widest vector.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Column<T, const N: usize = BLOCK>(pub [T; N]);

impl<T: Scalar, const N: usize> Column<T, N> {
    pub const ZERO: Self = Self([T::ZERO; N]);

    #[inline(always)]
    pub fn lanes<L: Lanes<Real = T>>(&self, at: usize) -> L {
        L::load(&self.0[at..])
    }
}

impl<T, const N: usize> AsRef<[T]> for Column<T, N> {
    #[inline(always)]
    fn as_ref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> AsMut<[T]> for Column<T, N> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// The columns that a step reads by the vector. Lanes past `count` hold leftovers, which nothing reads back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block<T, const D: usize> {
    pub position: [Column<T>; D],
    pub velocity: [Column<T>; D],
    pub mass: Column<T>,
    /// Kept so that no step has to invert the mass. Zero marks a fixed body.
    pub mobility: Column<T>,
    pub radius: Column<T>,
    pub charge: Column<T>,
    pub turn: Column<T>,
    pub kind: Column<T>,
    pub parent: [Option<u16>; BLOCK],
    /// Where the step began, in worlds that need to know.
    pub origin: [Column<T>; D],
    /// The index of its first body.
    pub first: usize,
    pub count: usize,
}

impl<T: Scalar, const D: usize> Block<T, D> {
    fn empty(first: usize) -> Self {
        let zero = Column::ZERO;
        Self {
            position: [zero; D],
            velocity: [zero; D],
            mass: zero,
            mobility: zero,
            radius: zero,
            charge: zero,
            turn: zero,
            kind: zero,
            parent: [None; BLOCK],
            origin: [zero; D],
            first,
            count: 0,
        }
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut [T; BLOCK]> {
        let vectors = self.position.iter_mut().chain(&mut self.velocity).chain(&mut self.origin);
        let numbers = [
            &mut self.mass,
            &mut self.mobility,
            &mut self.radius,
            &mut self.charge,
            &mut self.turn,
            &mut self.kind,
        ];
        vectors.chain(numbers).map(|column| &mut column.0)
    }

    /// Where each vector of bodies starts.
    #[inline(always)]
    pub fn vectors<L: Lanes>(&self) -> impl Iterator<Item = usize> + use<L, T, D> {
        lanes::vectors::<L, BLOCK>(self.count)
    }

    #[inline(always)]
    pub fn particle<L: Lanes<Real = T>>(&self, at: usize) -> Particle<L, D> {
        let (position, velocity) = (lanes::load(&self.position, at), lanes::load(&self.velocity, at));
        Particle::new(position, velocity, self.mass.lanes(at), self.radius.lanes(at), self.charge.lanes(at))
            .of_kind(self.kind.lanes(at))
    }

    /// The positions and the velocities.
    #[inline(always)]
    pub fn motion<L: Lanes<Real = T>>(&self, at: usize) -> [Vector<L, D>; 2] {
        [lanes::load(&self.position, at), lanes::load(&self.velocity, at)]
    }

    #[inline(always)]
    pub fn set_motion<L: Lanes<Real = T>>(&mut self, at: usize, [position, velocity]: [Vector<L, D>; 2]) {
        lanes::store(position, &mut self.position, at);
        lanes::store(velocity, &mut self.velocity, at);
    }

    /// The lanes that hold a body.
    #[inline(always)]
    pub fn filled<L: Lanes<Real = T>>(&self, at: usize) -> L::Mask {
        lanes::numbered::<L>(at).less(L::constant(self.count as f64))
    }

    #[inline(always)]
    pub fn fixed<L: Lanes<Real = T>>(&self, at: usize) -> L::Mask {
        self.mobility.lanes::<L>(at).equals(L::zero())
    }
}

/// The columns that most steps never read.
#[derive(Clone, Copy, Debug)]
struct Tag<T, const D: usize> {
    id: u32,
    half: Vector<T, D>,
}

/// The rows that hold the pushes. There are none if no body is pushed.
#[derive(Clone, Copy)]
pub(crate) struct Pushes<'a, T>(Layout, &'a [T]);

impl<T: Scalar> Pushes<'_, T> {
    /// Puts those of a block in its sums, which are zero.
    #[inline(always)]
    pub fn start<const D: usize>(self, sums: &mut [Column<T>; D], block: &Block<T, D>) {
        let Self(layout, rows) = self;
        if !rows.is_empty() {
            for (at, push) in (0..block.count).zip(layout.pushes(&rows[layout.row(block.first).start..])) {
                lanes::store::<T, D>(push, sums, at);
            }
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Bodies<T, const D: usize> {
    pub blocks: Vec<Block<T, D>>,
    tags: Vec<Tag<T, D>>,
    /// A row of optional columns for each body. Empty until a body uses one.
    extras: Vec<T>,
    layout: Layout,
    /// Rises whenever a body is added, removed or replaced, so that caches know.
    pub revision: u64,
    pub may_be_pushed: bool,
    pub may_have_parents: bool,
    /// Tracers are kept apart from other bodies, so that no stage of pairs ever sees one.
    pub are_tracers: bool,
}

impl<T: Scalar, const D: usize> Bodies<T, D> {
    pub fn tracers() -> Self {
        Self { are_tracers: true, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.tags.len()
    }

    pub fn id(&self, index: usize) -> u32 {
        self.tags[index].id
    }

    pub fn is_solid(&self, index: usize) -> bool {
        self.tags[index].half != Vector::ZERO
    }

    pub fn index_of(&self, id: u32) -> Option<usize> {
        // Ids ascend, so this is the last place that it can be at, and is where it is if none before it has gone.
        let last = (id.checked_sub(self.tags.first()?.id)? as usize).min(self.len() - 1);
        if self.tags[last].id == id {
            Some(last)
        } else {
            self.tags[..last].binary_search_by_key(&id, |tag| tag.id).ok()
        }
    }

    pub fn read(&self, index: usize) -> Body {
        let mut body = Body::from(&self.body(index));
        self.layout.unpack(&self.extras[self.layout.row(index)], &mut body);
        body
    }

    pub fn write(&mut self, index: usize, body: &Body) {
        self.widen(self.layout.with(body));
        self.layout.pack(body, &mut self.extras[self.layout.row(index)]);
        self.may_be_pushed |= body.push != DVec3::ZERO;
        self.replace(index, &Record::from(body));
    }

    /// Replaces a body. A change of its motion alone leaves the caches as they are.
    pub fn edit(&mut self, index: usize, body: &Body) {
        let (old, revision) = (self.body(index), self.revision);
        self.write(index, body);
        let mut new = self.body(index);
        new.velocity = old.velocity;
        if new == old {
            self.revision = revision;
        }
    }

    pub fn pushes(&self) -> Pushes<'_, T> {
        Pushes(self.layout, if self.may_be_pushed { &self.extras } else { &[] })
    }

    pub fn clear_pushes(&mut self) {
        if std::mem::take(&mut self.may_be_pushed) {
            self.layout.clear_pushes(&mut self.extras);
        }
    }

    /// Becomes a copy of some others, in the storage that it has.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { blocks, tags, extras, layout, revision, may_be_pushed, may_have_parents, are_tracers } =
            other;
        self.blocks.clone_from(blocks);
        self.tags.clone_from(tags);
        self.extras.clone_from(extras);
        (self.layout, self.revision, self.are_tracers) = (*layout, *revision, *are_tracers);
        (self.may_be_pushed, self.may_have_parents) = (*may_be_pushed, *may_have_parents);
    }

    pub fn push(&mut self, body: &Body) {
        let index = self.len();
        if index.is_multiple_of(BLOCK) {
            self.blocks.push(Block::empty(index));
        }
        self.blocks[index / BLOCK].count += 1;
        self.tags.push(Tag { id: body.id, half: Vector::ZERO });
        self.extras.resize(self.layout.row(index).end, T::ZERO);
        self.write(index, body);
    }

    /// Gives every body these optional columns too.
    pub fn make_room_for(&mut self, columns: Features) {
        self.widen(Layout::of(self.layout.features().with(columns)));
    }

    pub fn spins(&self) -> Option<Spins<&[T]>> {
        self.layout.spins(&self.extras[..])
    }

    pub fn spin(&self, index: usize) -> Axial<T, D> {
        self.spins().map_or(Axial::ZERO, |spins| spins.get(index))
    }

    /// Lends the bodies and their spins apart. Meanwhile no body may be added or removed.
    pub fn with_spins<R>(&mut self, work: impl FnOnce(&mut Self, Option<Spins<&mut [T]>>) -> R) -> R {
        let (layout, mut rows) = (self.layout, std::mem::take(&mut self.extras));
        let result = work(self, layout.spins(&mut rows[..]));
        self.extras = rows;
        result
    }

    /// Runs a pass over each block and its own spins, if there are any.
    pub fn each_block_with_spins(
        &mut self,
        workers: Workers,
        pass: impl Fn(&Block<T, D>, Spins<&mut [T]>) + Sync + Send,
    ) {
        let layout = self.layout;
        let rows = self.extras.par_chunks_mut(BLOCK * layout.width().max(1));
        workers.each(self.blocks.par_iter().zip(rows), |(block, rows)| {
            layout.spins(rows).into_iter().for_each(|spins| pass(block, spins));
        });
    }

    fn widen(&mut self, layout: Layout) {
        if layout != self.layout {
            let mut extras = vec![T::ZERO; self.len() * layout.width()];
            (0..self.len()).for_each(|index| layout.pack(&self.read(index), &mut extras[layout.row(index)]));
            self.extras = extras;
            self.layout = layout;
        }
    }

    pub fn clear(&mut self) {
        self.truncate(0);
        self.layout = Layout::default();
    }

    pub fn reserve(&mut self, count: usize) {
        self.blocks.reserve(count.div_ceil(BLOCK));
        self.tags.reserve(count);
    }

    fn truncate(&mut self, count: usize) {
        self.extras.truncate(count * self.layout.width());
        self.tags.truncate(count);
        self.blocks.truncate(count.div_ceil(BLOCK));
        if let Some(last) = self.blocks.last_mut() {
            last.count = count - last.first;
        }
        self.revision += 1;
    }

    /// Removes some bodies from index `first` on, and keeps the rest in order. Returns how many went.
    pub fn remove(&mut self, first: usize, goes: impl Fn(&Self, usize) -> bool) -> u64 {
        let gone: Vec<usize> = (first..self.len()).filter(|&index| goes(self, index)).collect();
        self.remove_each(&gone);
        gone.len() as u64
    }

    /// Removes the bodies at some indices, which ascend.
    pub fn remove_each(&mut self, gone: &[usize]) {
        for (earlier, &index) in gone.iter().enumerate() {
            let end = gone.get(earlier + 1).copied().unwrap_or(self.len());
            self.move_down(index + 1..end, index - earlier);
        }
        if !gone.is_empty() {
            self.truncate(self.len() - gone.len());
        }
    }

    fn move_down(&mut self, mut from: Range<usize>, mut to: usize) {
        self.move_rows(from.clone(), to);
        while !from.is_empty() {
            let count = from.len().min(BLOCK - (from.start % BLOCK).max(to % BLOCK));
            self.move_columns(from.start, to, count);
            from.start += count;
            to += count;
        }
    }

    fn move_rows(&mut self, from: Range<usize>, to: usize) {
        let width = self.layout.width();
        self.tags.copy_within(from.clone(), to);
        self.extras.copy_within(from.start * width..from.end * width, to * width);
    }

    /// Neither run of bodies crosses the end of a block.
    fn move_columns(&mut self, from: usize, to: usize, count: usize) {
        let (run, target) = (from % BLOCK..from % BLOCK + count, to % BLOCK);
        if let Ok([from, to]) = self.blocks.get_disjoint_mut([from / BLOCK, to / BLOCK]) {
            to.parent[target..][..count].copy_from_slice(&from.parent[run.clone()]);
            for (from, to) in from.columns().zip(to.columns()) {
                to[target..][..count].copy_from_slice(&from[run.clone()]);
            }
        } else {
            let block = &mut self.blocks[to / BLOCK];
            block.parent.copy_within(run.clone(), target);
            block.columns().for_each(|column| column.copy_within(run.clone(), target));
        }
    }

    /// Runs a pass over all blocks, and returns the lowest index that it noted.
    pub fn each_block(
        &mut self,
        workers: Workers,
        pass: impl Fn(&mut Block<T, D>) -> First + Sync + Send,
    ) -> Option<usize> {
        self.each_block_costing(1, workers, pass)
    }

    /// The same for a pass that takes `cost` times as long as a plain move.
    pub fn each_block_costing(
        &mut self,
        cost: usize,
        workers: Workers,
        pass: impl Fn(&mut Block<T, D>) -> First + Sync + Send,
    ) -> Option<usize> {
        self.each_pushed_block(cost, workers, |block, _| pass(block))
    }

    /// The same for a pass that needs the pushes.
    pub fn each_pushed_block(
        &mut self,
        cost: usize,
        workers: Workers,
        pass: impl Fn(&mut Block<T, D>, Pushes<'_, T>) -> First + Sync + Send,
    ) -> Option<usize> {
        let pushes = Pushes(self.layout, if self.may_be_pushed { &self.extras } else { &[] });
        workers
            .shared_if(self.len().saturating_mul(cost) >= WORTH_SHARING)
            .fold(self.blocks.par_iter_mut(), First::NONE, |block| pass(block, pushes), First::min)
            .index()
    }

    #[inline(always)]
    pub fn position(&self, index: usize) -> Vector<T, D> {
        lanes::load(&self.blocks[index / BLOCK].position, index % BLOCK)
    }

    #[inline(always)]
    pub fn origin(&self, index: usize) -> Vector<T, D> {
        lanes::load(&self.blocks[index / BLOCK].origin, index % BLOCK)
    }
}

impl<T: Scalar, const D: usize> Store<T, D> for Bodies<T, D> {
    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn body(&self, index: usize) -> Record<T, D> {
        let (block, at, tag) = (&self.blocks[index / BLOCK], index % BLOCK, self.tags[index]);
        let particle = block.particle::<T>(at);
        let mut body = Record::new(tag.id, particle.position, particle.mass);
        body.velocity = particle.velocity;
        body.radius = particle.radius;
        body.charge = particle.charge;
        body.turn = block.turn.0[at];
        body.kind = particle.kind.to_i32() as u8;
        body.half = tag.half;
        body.parent = block.parent[at];
        body.fixed = block.fixed::<T>(at);
        body.tracer = self.are_tracers;
        body
    }

    fn replace(&mut self, index: usize, body: &Record<T, D>) {
        self.set_motion(index, body.velocity, body.turn);
        let (block, at) = (&mut self.blocks[index / BLOCK], index % BLOCK);
        lanes::store(body.position, &mut block.position, at);
        block.mass.0[at] = body.mass;
        block.mobility.0[at] = body.mobility();
        block.radius.0[at] = body.radius;
        block.charge.0[at] = body.charge;
        block.kind.0[at] = T::constant(body.kind.into());
        block.parent[at] = body.parent;
        self.may_have_parents |= body.parent.is_some();
        self.tags[index] = Tag { id: body.id, half: body.half };
        self.revision += 1;
    }

    #[inline]
    fn set_motion(&mut self, index: usize, velocity: Vector<T, D>, turn: T) {
        let (block, at) = (&mut self.blocks[index / BLOCK], index % BLOCK);
        lanes::store(velocity, &mut block.velocity, at);
        block.turn.0[at] = turn;
    }
}
