//! Groups of touching grains.

use std::collections::BTreeMap;

use motes_core::{Force, Rules};
use rayon::slice::ParallelSliceMut;

use crate::glam::DVec3;
use crate::{Body, State};

/// Two or more bodies that touch, directly or through others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clump {
    /// The lowest id among them.
    pub id: u32,
    /// How many they are.
    pub bodies: usize,
    /// Their total mass.
    pub mass: f64,
    /// The radius of the smallest ball about the centre of mass that holds them whole.
    pub radius: f64,
    /// The centre of mass.
    pub position: DVec3,
    /// Its velocity.
    pub velocity: DVec3,
    /// Its orbit, if the rules have an attractor or gravity.
    pub orbit: Option<Orbit>,
}

/// The two-body orbit about the strongest attractor, or else about the centre of mass of all the other bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// The present distance.
    pub distance: f64,
    /// Negative if it is not bound.
    pub semi_major_axis: f64,
    /// 0 for a circle, and 1 or more if it is not bound.
    pub eccentricity: f64,
    /// In radians from the xy plane: π for a clockwise orbit in that plane.
    pub inclination: f64,
}

impl Orbit {
    fn new(offset: DVec3, velocity: DVec3, gm: f64) -> Option<Self> {
        let (distance, spin) = (offset.length(), offset.cross(velocity));
        (gm > 0.0 && distance > 0.0).then(|| Self {
            distance,
            semi_major_axis: 1.0 / (2.0 / distance - velocity.length_squared() / gm),
            eccentricity: (velocity.cross(spin) / gm - offset / distance).length(),
            inclination: libm::atan2(spin.truncate().length(), spin.z),
        })
    }
}

/// The clumps of a state, heaviest first.
pub fn clumps(state: &State, rules: &Rules<'_>) -> Vec<Clump> {
    let labels = clump_labels(state);
    let members = || state.bodies.iter().zip(&labels).filter_map(|(body, &label)| Some((body, label?)));
    let mut found = BTreeMap::<u32, Clump>::new();
    for (body, id) in members() {
        found.entry(id).or_insert(Clump { id, ..Clump::default() }).absorb(body);
    }
    for (body, id) in members() {
        found
            .entry(id)
            .and_modify(|c| c.radius = c.radius.max(c.position.distance(body.position) + body.radius));
    }

    let mut all = Clump::default();
    state.bodies.iter().for_each(|body| all.absorb(body));
    let (mut star, mut g) = (None, 0.0);
    for force in rules.forces {
        match force {
            Force::Attractor(law) if law.g * law.mass > star.map_or(0.0, |(_, gm)| gm) => {
                star = Some((law.at, law.g * law.mass));
            }
            Force::Mutual(law) if !law.is_coulomb() => g += law.constant,
            _ => {}
        }
    }
    let orbit = |clump: &Clump| match star {
        Some((at, gm)) => Orbit::new(clump.position - at, clump.velocity, gm),
        None if clump.bodies == all.bodies => None,
        None => {
            let lever = all.mass / (all.mass - clump.mass);
            Orbit::new(
                (clump.position - all.position) * lever,
                (clump.velocity - all.velocity) * lever,
                g * all.mass,
            )
        }
    };
    let mut found: Vec<_> =
        found.into_values().map(|clump| Clump { orbit: orbit(&clump), ..clump }).collect();
    found.sort_by(|a, b| b.mass.total_cmp(&a.mass));
    found
}

impl Clump {
    fn absorb(&mut self, body: &Body) {
        self.bodies += 1;
        self.mass += body.mass;
        self.position += (body.position - self.position) * (body.mass / self.mass);
        self.velocity += (body.velocity - self.velocity) * (body.mass / self.mass);
    }
}

/// For each body, the id of its clump, or `None` if it touches nothing.
pub fn clump_labels(state: &State) -> Vec<Option<u32>> {
    let bodies = &state.bodies[..];
    // One grid for each power of two in size, so that a giant does not coarsen the grid of the dust.
    let mut by_size = BTreeMap::<i32, Vec<usize>>::new();
    for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.position.is_finite()) {
        let level = if body.radius > 0.0 { libm::frexp(body.radius).1 } else { i32::MIN };
        by_size.entry(level).or_default().push(index);
    }
    let grids: Vec<_> = by_size.into_values().map(|members| Grid::new(bodies, members)).collect();

    let mut roots: Vec<usize> = (0..bodies.len()).collect();
    let mut touched = vec![false; bodies.len()];
    for (level, own) in grids.iter().enumerate() {
        for grid in grids[level..].iter().filter(|grid| grid.side > 0.0) {
            for &(_, a) in &own.entries {
                grid.near(bodies[a].position, state.dimensions, |b| {
                    let reach = bodies[a].radius + bodies[b].radius;
                    if a != b && bodies[a].position.distance_squared(bodies[b].position) < reach * reach {
                        (touched[a], touched[b]) = (true, true);
                        let (a, b) = (root(&mut roots, a), root(&mut roots, b));
                        roots[a.max(b)] = a.min(b);
                    }
                });
            }
        }
    }
    (0..bodies.len()).map(|index| touched[index].then(|| bodies[root(&mut roots, index)].id)).collect()
}

fn root(roots: &mut [usize], mut index: usize) -> usize {
    while roots[index] != index {
        roots[index] = roots[roots[index]];
        index = roots[index];
    }
    index
}

/// Bodies sorted by cell, in the order z, y, x. A cell is as wide as the largest of them.
struct Grid {
    side: f64,
    entries: Vec<([i64; 3], usize)>,
}

impl Grid {
    fn new(bodies: &[Body], members: Vec<usize>) -> Self {
        let side = members.iter().map(|&index| 2.001 * bodies[index].radius).fold(0.0, f64::max);
        let mut entries: Vec<_> =
            members.into_iter().map(|index| (cell(bodies[index].position, side), index)).collect();
        entries.par_sort_unstable();
        Self { side, entries }
    }

    fn near(&self, point: DVec3, dimensions: usize, mut visit: impl FnMut(usize)) {
        let ([z, y, x], deep) = (cell(point, self.side), i64::from(dimensions > 2));
        for z in z - deep..=z + deep {
            for y in y - 1..=y + 1 {
                let row = &self.entries[self.entries.partition_point(|entry| entry.0 < [z, y, x - 1])..];
                row.iter().take_while(|entry| entry.0 <= [z, y, x + 1]).for_each(|entry| visit(entry.1));
            }
        }
    }
}

fn cell(point: DVec3, side: f64) -> [i64; 3] {
    [point.z, point.y, point.x].map(|along| (along / side).floor().clamp(-4e18, 4e18) as i64)
}
