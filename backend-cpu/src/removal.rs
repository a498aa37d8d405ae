//! The ways in which bodies leave a world. Each returns how many went.

use motes_core::charges::{Pairing, recombines, separation};
use motes_core::merge::{Groups, fuse};
use motes_core::motion;

use crate::bodies::Bodies;
use crate::lanes::Scalar;
use crate::workers::room;

#[derive(Debug, Default)]
pub(crate) struct Removal {
    gone: Vec<u32>,
    links: Vec<u32>,
    /// Pairs that may recombine, in both orders.
    opposites: Vec<[u32; 2]>,
}

impl Removal {
    /// Removes the bodies beyond `radius`, of which `first` is the first.
    pub fn escape<T: Scalar, const D: usize>(
        &mut self,
        bodies: &mut Bodies<T, D>,
        first: usize,
        radius: f64,
    ) -> u64 {
        self.gone.clear();
        self.gone.extend(
            (first as u32..bodies.len() as u32)
                .filter(|&index| motion::escaped(bodies.position(index as usize), radius)),
        );
        bodies.remove(&self.gone)
    }

    /// Merges the pairs that touch, and observes the survivor's id, the other's and their speed.
    pub fn merge<T: Scalar, const D: usize>(
        &mut self,
        bodies: &mut Bodies<T, D>,
        pairs: &[[u32; 2]],
        mut observe: impl FnMut([u32; 2], f64),
    ) -> u64 {
        if pairs.is_empty() {
            return 0;
        }
        let mut groups = Groups::new(room(&mut self.links, bodies.len(), 0));
        pairs.iter().for_each(|&[a, b]| groups.join(a as usize, b as usize));
        let absorbed = groups.settle(|members| {
            let (place, merged) = fuse(
                members,
                |index| bodies.get(index),
                |one| observe([one.survivor, one.absorbed], one.speed),
            );
            bodies.set(place, &merged);
            place
        });
        self.gone.clear();
        self.gone.extend((0..bodies.len() as u32).filter(|&index| absorbed.contains(index as usize)));
        bodies.remove(&self.gone)
    }

    /// Removes opposite charges, given the pairs that touch if each body has the radius `reach`.
    pub fn recombine<T: Scalar, const D: usize>(
        &mut self,
        bodies: &mut Bodies<T, D>,
        pairs: &[[u32; 2]],
        reach: T,
    ) -> u64 {
        self.opposites.clear();
        for &[a, b] in pairs {
            let (first, second) = (bodies.get(a as usize), bodies.get(b as usize));
            if recombines(second.position - first.position, first.charge, second.charge, reach) {
                self.opposites.extend([[a, b], [b, a]]);
            }
        }
        if self.opposites.is_empty() {
            return 0;
        }
        self.opposites.sort_unstable();
        let opposites = &self.opposites;
        let pairing = Pairing::new(room(&mut self.links, bodies.len(), 0), |index, visit| {
            let own = &opposites[opposites.partition_point(|pair| (pair[0] as usize) < index)..];
            for partner in
                own.iter().take_while(|pair| pair[0] as usize == index).map(|pair| pair[1] as usize)
            {
                visit(partner, separation(bodies.position(partner) - bodies.position(index)));
            }
        });
        self.gone.clear();
        self.gone.extend((0..bodies.len() as u32).filter(|&index| pairing.is_gone(index as usize)));
        bodies.remove(&self.gone)
    }
}
