//! [Granular](motes_core::granular) contacts: the sums between grains, and then walls, solids and spin.

use motes_core::granular::{Friction, Kept, Key, Partner, Piece, each_piece};
use motes_core::pairs::Store;
use motes_core::spin::Axial;
use motes_core::subnormal::add_force;
use motes_core::{Contact, ContactSpring, Rules, Vector};
use rayon::prelude::*;

use crate::Error;
use crate::bodies::{BLOCK, Block, Bodies, Column};
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar, first_lanes};
use crate::near::{Neighbours, Rubbing};
use crate::solid_bodies::SolidBodies;
use crate::sums::Columns;
use crate::workers::Workers;

/// With fewer bodies, a pass over them is over before another thread could join in.
const WORTH_SHARING: usize = 2048;

/// What the contacts do to one block.
#[derive(Debug)]
struct Loads<T, const D: usize> {
    forces: Columns<T, D>,
    rims: Columns<T, 3>,
    /// Its new springs against walls.
    springs: Vec<Kept<T, D>>,
}

impl<T: Scalar, const D: usize> Loads<T, D> {
    fn empty() -> Self {
        Self { forces: [Column::ZERO; D], rims: [Column::ZERO; 3], springs: Vec::new() }
    }

    #[inline(always)]
    fn rim<L: Lanes<Real = T>>(&self, at: usize) -> Axial<L, D> {
        let Vector([x, y, z]) = lanes::load(&self.rims, at);
        Axial { x, y, z }
    }

    fn turn_more(&mut self, at: usize, rim: Axial<T, D>) {
        let Axial { x, y, z } = self.rim::<T>(at).plus(rim);
        lanes::store(Vector([x, y, z]), &mut self.rims, at);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Granular<T, const D: usize> {
    /// It has the springs between grains.
    rubbing: Rubbing<T, D>,
    /// The springs against walls and solids, in order.
    springs: Vec<Kept<T, D>>,
    pieces: Vec<Piece<T, D>>,
    /// For each block of bodies, and of tracers.
    loads: [Vec<Loads<T, D>>; 2],
    /// For each body, the solids' pushes and their friction. Empty in a world without solids.
    with_solids: [Vec<Vector<T, D>>; 2],
}

/// What a sum needs of the step.
pub(crate) struct Occasion<'a> {
    pub contact: &'a Contact,
    pub rules: &'a Rules<'a>,
    pub time: f64,
    /// The length of the step, if this is one. Otherwise no spring changes.
    pub step: Option<f64>,
}

impl<T: Scalar, const D: usize> Granular<T, D> {
    pub fn load(&mut self, springs: &[ContactSpring]) -> Result<(), Error> {
        let (between, others): (Vec<_>, _) =
            springs.iter().filter_map(Kept::rounded).partition(|kept| kept.key.class == Key::GRAIN);
        self.rubbing.load(&between)?;
        self.springs = others;
        Ok(())
    }

    /// Whether it may have any springs.
    pub fn remembers(&self) -> bool {
        !self.springs.is_empty() || self.rubbing.remembers()
    }

    pub fn forget(&mut self) {
        self.rubbing.forget();
        self.springs.clear();
    }

    /// Takes the springs of another. Unless that `is_kin`, they were laid out for other lists than ours.
    pub fn copy_from(&mut self, other: &Self, is_kin: bool) {
        self.rubbing.copy_from(&other.rubbing, is_kin);
        self.springs.clone_from(&other.springs);
    }

    /// Visits the springs in order, but for those of bodies that have gone.
    pub fn read_between(&self, homes: [&Bodies<T, D>; 2], visit: &mut dyn FnMut(&ContactSpring)) {
        let exists = |id| homes.iter().any(|home| home.index_of(id).is_some());
        self.read(|kept| {
            kept.widened().iter().filter(|_| kept.key.ids().into_iter().all(exists)).for_each(&mut *visit)
        });
    }

    fn read(&self, mut visit: impl FnMut(&Kept<T, D>)) {
        let mut others = self.springs.iter().peekable();
        for between in self.rubbing.kept() {
            while let Some(other) = others.next_if(|other| other.key < between.key) {
                visit(other);
            }
            visit(&between);
        }
        others.for_each(visit);
    }

    /// Works out all that the contacts do. The neighbours are up to date.
    pub fn sum(
        &mut self,
        workers: Workers,
        homes: [&Bodies<T, D>; 2],
        (near, solids): (&Neighbours<T, D>, &mut SolidBodies<T, D>),
        Occasion { contact, rules, time, step }: Occasion<'_>,
    ) -> Result<(), Error> {
        let (bodies, friction) = (homes[0], Friction::new(contact, step.unwrap_or(0.0)));
        if bodies.len() > 0 {
            self.rubbing.sum(near, bodies, contact, step)?;
        } else if step.is_some() {
            self.rubbing.forget();
        }
        self.pieces.clear();
        each_piece(rules, time, &mut |_, piece| self.pieces.push(piece));
        for (home, loads) in homes.into_iter().zip(&mut self.loads) {
            loads.resize_with(home.blocks.len(), Loads::empty);
            let work = home.blocks.par_iter().zip(loads);
            workers.shared_if(home.len() >= WORTH_SHARING).each(work, |(block, loads)| {
                if !home.are_tracers {
                    on_lanes!(workers.unit, gather::<T, D>(&self.rubbing, near, block, loads));
                } else {
                    loads.forces = [Column::ZERO; D];
                }
                loads.springs.clear();
                for (number, piece) in (0..).zip(&self.pieces) {
                    let touching = on_lanes!(workers.unit, touching::<T, D>(block, piece));
                    for (at, index) in set_bits(touching).map(|at| (at, block.first + at)) {
                        let body = (&home.body(index), home.spin(index));
                        let Some(answer) = friction.on_piece(body, (number, piece), &self.springs) else {
                            continue;
                        };
                        lanes::store(
                            add_force(lanes::load(&loads.forces, at), answer.force),
                            &mut loads.forces,
                            at,
                        );
                        loads.turn_more(at, answer.rim);
                        loads
                            .springs
                            .extend(Kept::of(Key::new(body.0.id, Partner::Wall(number)), answer.springs));
                    }
                }
                loads.springs.sort_unstable_by_key(|kept| kept.key);
            });
        }
        solids.sum_contacts(workers, bodies, contact, rules, &mut self.with_solids[0]);
        self.with_solids[1].clear();
        let rubs_solids = contact.is_rough() && !self.with_solids[0].is_empty();
        let on_solids = if rubs_solids { self.rub_solids(bodies, &friction, solids) } else { Vec::new() };
        if step.is_some() {
            self.springs.clear();
            self.springs.extend(self.loads[0].iter().flat_map(|loads| &loads.springs).chain(&on_solids));
            if !on_solids.is_empty() {
                self.springs.sort_by_key(|kept| kept.key);
            }
        }
        Ok(())
    }

    /// Returns the new springs.
    fn rub_solids(
        &mut self,
        bodies: &Bodies<T, D>,
        friction: &Friction<T>,
        solids: &SolidBodies<T, D>,
    ) -> Vec<Kept<T, D>> {
        let (sums, mut springs) = (&mut self.with_solids[1], Vec::new());
        sums.resize(bodies.len(), Vector::ZERO);
        for [grain, solid] in solids.open_contacts() {
            let (key, answer) = friction.along_solid(
                (&bodies.body(grain), bodies.spin(grain)),
                &bodies.body(solid),
                &self.springs,
            );
            sums[grain] = add_force(sums[grain], answer.force);
            sums[solid] = add_force(sums[solid], -answer.force);
            self.loads[0][grain / BLOCK].turn_more(grain % BLOCK, answer.rim);
            springs.extend(Kept::of(key, answer.springs));
        }
        springs
    }

    /// Adds the last sum's forces to those of a block.
    #[inline(always)]
    pub fn add_to<L: Lanes<Real = T>>(
        &self,
        sums: &mut Columns<T, D>,
        block: &Block<T, D>,
        are_tracers: bool,
    ) {
        let forces = &self.loads[usize::from(are_tracers)][block.first / BLOCK].forces;
        for at in block.vectors::<L>() {
            lanes::store(add_force(lanes::load::<L, D>(sums, at), lanes::load(forces, at)), sums, at);
        }
        for totals in
            self.with_solids.iter().filter_map(|totals| totals.get(block.first..)).filter(|_| !are_tracers)
        {
            for (at, &total) in (0..block.count).zip(totals) {
                lanes::store(add_force(lanes::load(sums, at), total), sums, at);
            }
        }
    }

    /// Spends its torques.
    pub fn turn(&self, workers: Workers, bodies: &mut Bodies<T, D>, dt: f64) {
        let workers = workers.shared_if(bodies.len() >= WORTH_SHARING);
        bodies.each_block_with_spins(workers, |block, mut spins| {
            let mut columns = [Column::ZERO; 3];
            for at in 0..block.count {
                let Axial::<T, D> { x, y, z } = spins.get(at);
                lanes::store(Vector([x, y, z]), &mut columns, at);
            }
            on_lanes!(
                workers.unit,
                kick::<T, D>(&mut columns, block, &self.loads[0][block.first / BLOCK], dt)
            );
            for at in 0..block.count {
                let Vector([x, y, z]) = lanes::load::<T, 3>(&columns, at);
                spins.set(at, Axial::<T, D> { x, y, z });
            }
        });
    }
}

#[inline(always)]
fn gather<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    rubbing: &Rubbing<T, D>,
    near: &Neighbours<T, D>,
    block: &Block<T, D>,
    loads: &mut Loads<T, D>,
) {
    let last = block.first + block.count - 1;
    for at in block.vectors::<L>() {
        let first = block.first + at;
        let [x, y, z, _] = L::gather(
            #[inline(always)]
            |lane| rubbing.total(near, last.min(first + lane))[0],
        );
        lanes::store(Vector::<L, D>::new(x, y, z), &mut loads.forces, at);
        let [x, y, z, _] = L::gather(
            #[inline(always)]
            |lane| rubbing.total(near, last.min(first + lane))[1],
        );
        lanes::store(Vector([x, y, z]), &mut loads.rims, at);
    }
}

/// A bit for each body of a block that touches a piece of wall.
#[inline(always)]
fn touching<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &Block<T, D>,
    piece: &Piece<T, D>,
) -> [u64; BLOCK / 64] {
    let (piece, mut words) = (
        piece.map(
            #[inline(always)]
            |value| L::splat(value),
        ),
        [0; BLOCK / 64],
    );
    for at in block.vectors::<L>() {
        let [foot, joint] = piece.feet(lanes::load(&block.position, at), block.radius.lanes(at));
        words[at / 64] |=
            u64::from(L::bits(foot.touching | joint.touching) & first_lanes(block.count - at)) << (at % 64);
    }
    words
}

fn set_bits(words: [u64; BLOCK / 64]) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(word, bits)| {
        let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|&bits| bits != 0).map(move |bits| 64 * word + bits.trailing_zeros() as usize)
    })
}

#[inline(always)]
fn kick<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    spins: &mut Columns<T, 3>,
    block: &Block<T, D>,
    loads: &Loads<T, D>,
    dt: f64,
) {
    for at in block.vectors::<L>() {
        let Vector([x, y, z]) = lanes::load::<L, 3>(spins, at);
        let Axial { x, y, z } =
            Axial { x, y, z }.kicked(loads.rim(at), block.mobility.lanes(at), block.radius.lanes(at), dt);
        lanes::store(Vector([x, y, z]), spins, at);
    }
}
