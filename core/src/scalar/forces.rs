//! The force accumulator over slices.

use super::pyramid::source;
use super::{Full, Pyramid, Reach, Scratch, SpatialHash};
use crate::backend::{Accumulator, Broadphase};
use crate::{
    Contact, CustomForces, Force, Mutual, Real, Record, Rules, SofteningLaw, Vector, motion, with_softening,
};

/// Each body's sum of forces, kept in a [`Scratch`].
#[derive(Debug)]
pub struct Sums<'s, 'a, T, const D: usize> {
    scratch: &'s mut Scratch<'a, T, D>,
    time: T,
}

impl<'s, 'a, T: Real, const D: usize> Sums<'s, 'a, T, D> {
    /// Zero for each of `count` bodies. Forces will see this time.
    pub fn new(scratch: &'s mut Scratch<'a, T, D>, count: usize, time: f64) -> Result<Self, Full> {
        Full::take("bodies", scratch.sums, count)?.fill(Vector::ZERO);
        Ok(Self { scratch, time: T::constant(time) })
    }

    /// Adds the rules' forces in order, then the program's own.
    pub fn add_all(
        &mut self,
        bodies: &[Record<T, D>],
        rules: &Rules<'_>,
        custom: &impl CustomForces,
    ) -> Result<(), Full> {
        rules.forces.iter().try_for_each(|force| self.add(bodies, force, rules))?;
        for (sum, body) in self.scratch.sums.iter_mut().zip(bodies) {
            custom.add_to(sum, &body.particle(), self.time);
        }
        Ok(())
    }

    fn add_mutual(
        &mut self,
        bodies: &[Record<T, D>],
        force: &Mutual,
        softening: &impl SofteningLaw,
    ) -> Result<(), Full> {
        let Scratch { sums, order, nodes, .. } = self.scratch;
        let mut add = |index: usize, field: Vector<T, D>| {
            sums[index] += Mutual::force(field, force.amount(bodies[index].mass, bodies[index].charge));
        };
        if force.solver.uses_pyramid(bodies.len()) {
            Pyramid::build(force, bodies, order, nodes)?.fields(softening, add);
            return Ok(());
        }
        for (index, target) in bodies.iter().enumerate() {
            let mut field = Vector::ZERO;
            for (position, weight) in bodies.iter().map(|body| source(force, body)) {
                field += Mutual::pull(softening, target.position, position, weight);
            }
            add(index, field);
        }
        Ok(())
    }

    fn add_contacts(
        &mut self,
        bodies: &[Record<T, D>],
        contact: &Contact,
        rules: &Rules<'_>,
    ) -> Result<(), Full> {
        let Scratch { sums, buckets, entries, .. } = self.scratch;
        let mut hash = SpatialHash::new(Reach::Radius, buckets, entries);
        hash.rebuild(bodies)?;
        for (index, body) in bodies.iter().enumerate() {
            let mut total = Vector::ZERO;
            hash.partners(bodies, index, |partner| {
                let other = &bodies[partner];
                total += contact.between(
                    other.position - body.position,
                    other.velocity - body.velocity,
                    body.radius + other.radius,
                    body.mobility() + other.mobility(),
                );
            });
            if let Some(arena) = &rules.arena {
                total += contact.walls(&arena.shape, &body.particle());
            }
            sums[index] += total;
        }
        Ok(())
    }
}

impl<T: Real, const D: usize> Accumulator for Sums<'_, '_, T, D> {
    type Bodies = [Record<T, D>];
    type Error = Full;

    fn add(&mut self, bodies: &[Record<T, D>], force: &Force, rules: &Rules<'_>) -> Result<(), Full> {
        match force {
            Force::Mutual(mutual) => {
                with_softening!(mutual.softening, law => self.add_mutual(bodies, mutual, &law))
            }
            Force::Contact(contact) => self.add_contacts(bodies, contact, rules),
            _ => {
                for (sum, body) in self.scratch.sums.iter_mut().zip(bodies) {
                    *sum += force.on_one_body(&body.particle(), self.time).unwrap_or(Vector::ZERO);
                }
                Ok(())
            }
        }
    }

    fn spend(&mut self, bodies: &mut [Record<T, D>], dt: f64) {
        for (sum, body) in self.scratch.sums.iter_mut().zip(bodies) {
            body.velocity =
                motion::kick(body.velocity, core::mem::replace(sum, Vector::ZERO), body.mobility(), dt);
        }
    }
}
