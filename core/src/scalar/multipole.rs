//! The [multipole](crate::multipole) solver with no lists and no stack: each cell walks the tree for itself.

use core::ops::Range;

use super::Full;
use super::pyramid::source;
use super::tree::{self, Keyed, Linked};
use crate::multipole::{
    self, Cell, Centering, MEASURED_UP_TO, MOST_TERMS, Method, SLOTS, add_body, add_half, add_parent,
    dominant, field_at, interact,
};
use crate::pyramid::{Bounds, Summing};
use crate::space::separation;
use crate::{Mutual, Real, Record, SofteningLaw, Vector};

/// How many bodies of a leaf share a walk. Their sums are on the stack.
const TOGETHER: usize = 6;

/// A cell of the multipole solver, and its links.
pub type Pole<T, const D: usize> = Linked<Measured<T, D>>;

/// All of a cell but its expansions.
#[derive(Clone, Copy, Debug)]
pub struct Measured<T, const D: usize> {
    parent: u32,
    bounds: Bounds<T, D>,
    cell: Cell<T, D>,
    size: T,
    reach: T,
    /// The greatest net surface field of this cell and those that hold it.
    ambient: T,
}

impl<T: Real, const D: usize> Pole<T, D> {
    /// To fill storage with.
    pub const BLANK: Self = Self::alone(Measured {
        parent: 0,
        bounds: Bounds { min: Vector::ZERO, max: Vector::ZERO },
        cell: Cell::EMPTY,
        size: T::ZERO,
        reach: T::ZERO,
        ambient: T::ZERO,
    });
}

/// The bodies in the tree's order.
#[derive(Debug)]
struct Sorted<'a, T, const D: usize> {
    force: &'a Mutual,
    bodies: &'a [Record<T, D>],
    order: &'a [Keyed],
    dominant_from: u32,
}

impl<T: Real, const D: usize> Sorted<'_, T, D> {
    fn whole(&self, place: usize) -> (Vector<T, D>, T) {
        source(self.force, &self.bodies[self.order[place].index as usize])
    }

    fn is_dominant(&self, place: usize) -> bool {
        dominant::binade(self.whole(place).1) >= self.dominant_from
    }

    /// A body as the tree holds it.
    fn at(&self, place: usize) -> (Vector<T, D>, T) {
        let (position, weight) = self.whole(place);
        (position, weight.unless_subnormal().only_if(!self.is_dominant(place)))
    }

    /// The sum from zero of some bodies' pulls.
    fn pulls(
        &self,
        softening: &impl SofteningLaw,
        target: Vector<T, D>,
        places: Range<usize>,
    ) -> Vector<T, D> {
        let sources = places.map(|place| self.at(place));
        sources.fold(Vector::ZERO, |sum, (at, weight)| sum + Mutual::pull(softening, target, at, weight))
    }
}

/// The expansions of some bodies.
#[derive(Debug)]
pub struct Multipoles<'a, T, const D: usize> {
    method: Method,
    sorted: Sorted<'a, T, D>,
    poles: &'a mut [Pole<T, D>],
    /// Each cell's moments, and then its local expansion.
    terms: &'a mut [T],
}

impl<'a, T: Real, const D: usize> Multipoles<'a, T, D> {
    /// Works them out for one or more bodies. `order` needs a place for each.
    pub fn build(
        force: &'a Mutual,
        bodies: &'a [Record<T, D>],
        order: &'a mut [Keyed],
        poles: &'a mut [Pole<T, D>],
        terms: &'a mut [T],
    ) -> Result<Self, Full> {
        let method = Method::of(force, D);
        let order = tree::list_massive("bodies in the multipole solver", bodies, order)?;
        let fit = poles.len().min(terms.len() / method.term_counts(D).iter().sum::<usize>());
        let used =
            tree::shape(bodies, method.leaf, order, ("cells of the multipole solver", &mut poles[..fit]))?;
        let weights = bodies.iter().filter(|body| !body.tracer).map(|body| source(force, body).1);
        let from = |binade| weights.clone().filter(|&weight| dominant::binade(weight) >= binade).count();
        let sorted =
            Sorted { force, bodies, order, dominant_from: dominant::threshold::<T>(order.len(), from) };
        let mut built = Self { method, sorted, poles: &mut poles[..used], terms };
        (0..used).rev().for_each(|index| built.sum_moments(index));
        (0..used).for_each(|index| built.find_reach(index));
        (0..used).for_each(|index| built.sum_locals(index));
        Ok(built)
    }

    /// Where a cell's moments and its local expansion are.
    fn terms_of(&self, index: usize) -> [Range<usize>; 2] {
        let [moments, locals] = self.method.term_counts(D);
        let first = index * (moments + locals);
        [first..first + moments, first + moments..first + moments + locals]
    }

    fn sum_moments(&mut self, index: usize) {
        let (pole, signed) = (self.poles[index], self.method.signed);
        let members = || pole.range().map(|place| self.sorted.at(place));
        let halves = [pole.lower as usize, pole.lower as usize + 1];
        let (bounds, cell);
        if pole.lower == 0 {
            let size_of = |weight| Summing::<T, D>::size_of(weight, signed);
            bounds = tree::bounds(self.sorted.bodies, &self.sorted.order[pole.range()]);
            let mut sum = Centering::new(bounds, members().fold(T::ZERO, |sum, body| sum + size_of(body.1)));
            members().for_each(|(position, weight)| sum.add_body(position, size_of(weight)));
            cell = sum.finish();
        } else {
            let [lower, upper] = halves.map(|half| self.poles[half].own);
            bounds = lower.bounds.join(&upper.bounds);
            cell = Centering::of_halves(bounds, &[lower.cell, upper.cell]);
        }
        let cell = cell.reaching(match pole.count as usize <= MEASURED_UP_TO {
            true => {
                members().fold(T::ZERO, |most, body| most.larger(cell.offset_of(body.0).length_squared()))
            }
            false => cell.corner_squared(&bounds),
        });

        let [own, _] = self.terms_of(index);
        let (mut work, mut size) = ([T::ZERO; MOST_TERMS], T::ZERO);
        self.terms[own.clone()].fill(T::ZERO);
        if pole.lower == 0 {
            let units = cell.units();
            members().for_each(|body| add_body(&cell, units, body, &mut self.terms[own.clone()], &mut work));
        } else {
            size = multipole::size(cell.radius, halves.map(|half| self.poles[half].own.size));
            for half in halves {
                let its = &mut work[..own.len()];
                its.copy_from_slice(&self.terms[self.terms_of(half)[0].clone()]);
                add_half(&self.method, &cell, &self.poles[half].own.cell, its, &mut self.terms[own.clone()]);
                self.poles[half].own.parent = index as u32;
            }
        }
        self.poles[index].own = Measured { bounds, cell, size, ..Pole::BLANK.own };
    }

    fn find_reach(&mut self, index: usize) {
        let Pole { count, own: Measured { parent, cell, .. }, .. } = self.poles[index];
        let moments = &self.terms[self.terms_of(index)[0].clone()];
        let above = self.poles[parent as usize].own.ambient;
        let own = &mut self.poles[index].own;
        own.reach = self.method.reach(&cell, moments, T::constant(multipole::crowd(count).into()), above);
        own.ambient = above.larger(self.method.surface_field(&cell, moments[0]).net);
    }

    fn sum_locals(&mut self, index: usize) {
        let (Measured { parent, cell, .. }, [moments, own]) = (self.poles[index].own, self.terms_of(index));
        let [mut locals, mut its, mut work] = [[T::ZERO; MOST_TERMS]; 3];
        let locals = &mut locals[..own.len()];
        self.walk(index, |source, is_far| {
            if is_far {
                let its = &mut its[..moments.len()];
                its.copy_from_slice(&self.terms[self.terms_of(source)[0].clone()]);
                interact(&self.method, &cell, &self.poles[source].own.cell, its, locals, &mut work);
            }
        });
        if index > 0 {
            let its = &mut its[..own.len()];
            its.copy_from_slice(&self.terms[self.terms_of(parent as usize)[1].clone()]);
            add_parent(&self.method, &cell, &self.poles[parent as usize].own.cell, its, locals);
        }
        self.terms[own].copy_from_slice(locals);
    }

    /// Visits in order the cells that are far from one, and the leaves that are near it, and says which are far.
    fn walk(&self, own: usize, mut visit: impl FnMut(usize, bool)) {
        let poles = &*self.poles;
        // The target is the cell itself or one that holds it.
        let (mut target, mut source) = (0, 0);
        loop {
            let (one, other) = (&poles[target].own, &poles[source].own);
            let is_far =
                self.method.are_far(separation(one.cell.center, other.cell.center), [one.reach, other.reach]);
            let ends = is_far || poles[target].lower == 0 && poles[source].lower == 0;
            let opens_target = !ends && one.size >= other.size;
            if ends || opens_target && target == own {
                if ends && target == own {
                    visit(source, is_far);
                }
                source = poles[source].next as usize;
                if source == 0 {
                    return;
                }
                // Back to the target that this cell's parent was opened for.
                let opened = poles[poles[source].own.parent as usize].own.size;
                while poles[poles[target].own.parent as usize].own.size < opened {
                    target = poles[target].own.parent as usize;
                }
                continue;
            }
            if other.size >= one.size {
                source = poles[source].lower as usize;
            }
            if opens_target {
                let lower = poles[target].lower as usize;
                target = lower + usize::from(poles[own].first >= poles[lower + 1].first);
            }
        }
    }

    /// Visits the index of each body with the field there.
    pub fn fields(&self, softening: &impl SofteningLaw, mut visit: impl FnMut(usize, Vector<T, D>)) {
        let (sorted, count) = (&self.sorted, self.sorted.order.len());
        let dominants = || (0..count).filter(|&place| sorted.is_dominant(place));
        let mut places = [0; dominant::MOST];
        let found = places.iter_mut().zip(dominants()).map(|(kept, place)| *kept = place as u32).count();
        let mut finish = |place: usize, mut field: Vector<T, D>| {
            let target = sorted.at(place).0;
            if sorted.is_dominant(place) {
                field = Vector::ZERO;
                for first in (0..count).step_by(dominant::BLOCK) {
                    field += sorted.pulls(softening, target, first..count.min(first + dominant::BLOCK));
                }
            }
            for (position, weight) in places[..found].iter().map(|&place| sorted.whole(place as usize)) {
                field += Mutual::pull(softening, target, position, weight);
            }
            visit(sorted.order[place].index as usize, field);
        };
        let mut work = [T::ZERO; MOST_TERMS];
        for (index, leaf) in self.poles.iter().enumerate().filter(|(_, pole)| pole.lower == 0) {
            let (cell, locals) = (&leaf.own.cell, &self.terms[self.terms_of(index)[1].clone()]);
            for first in leaf.range().step_by(TOGETHER) {
                let members = first..leaf.range().end.min(first + TOGETHER);
                for (place, near) in members.clone().zip(self.near_fields(softening, index, members)) {
                    let position = sorted.at(place).0;
                    finish(
                        place,
                        near + field_at(&self.method, cell, cell.units()[0], position, locals, &mut work),
                    );
                }
            }
        }
    }

    fn near_fields(
        &self,
        softening: &impl SofteningLaw,
        leaf: usize,
        members: Range<usize>,
    ) -> [Vector<T, D>; TOGETHER] {
        let (mut fields, mut slots) = ([Vector::ZERO; TOGETHER], [[Vector::ZERO; SLOTS]; TOGETHER]);
        let mut dealt = 0;
        self.walk(leaf, |other, is_far| {
            let sources = if is_far { 0..0 } else { self.poles[other].range() };
            let earlier = self.poles[other].first < self.poles[leaf].first;
            for (member, place) in members.clone().enumerate() {
                let target = self.sorted.at(place).0;
                if earlier {
                    fields[member] += self.sorted.pulls(softening, target, sources.clone());
                    continue;
                }
                for (turn, (position, weight)) in
                    (dealt..).zip(sources.clone().map(|place| self.sorted.at(place)))
                {
                    slots[member][turn % SLOTS] += Mutual::pull(softening, target, position, weight);
                }
            }
            dealt += if earlier { 0 } else { sources.len() };
        });
        for (field, slots) in fields.iter_mut().zip(slots) {
            *field += slots.into_iter().fold(Vector::ZERO, |sum, slot| sum + slot);
        }
        fields
    }
}
