//! Groups of touching grains.

use std::collections::BTreeMap;

use motes_core::{Force, Rules};

use crate::glam::DVec3;
use crate::grids::Grids;
use crate::settings::massive;
use crate::wrap::{self, Wrap};
use crate::{Body, Elements, State};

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
    /// Its orbit, if the rules have an attractor or gravity, and no boundary.
    pub orbit: Option<Orbit>,
}

/// A two-body orbit. With an attractor, it is about the strongest one together with, under gravity, all the
/// bodies that lie nearer than the clump to the centre of mass of the whole: a Jacobi orbit. Otherwise it is about
/// the centre of mass of all the other bodies.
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
        let Elements { a, e, inc, .. } = Elements::from_motion(offset, velocity, gm)?;
        Some(Self { distance: offset.length(), semi_major_axis: a, eccentricity: e, inclination: inc })
    }
}

/// The clumps of a state, heaviest first. In a box, each body counts as its copy that is nearest to the clump's first,
/// which holds for a clump of up to half the box.
pub fn clumps(state: &State, rules: &Rules<'_>) -> Vec<Clump> {
    let state = &*state.gathered();
    let (labels, wrap) = (clump_labels_under(state, rules), Wrap::of(state, rules));
    let near_first = |body: &Body, id: u32| match wrap {
        Some(wrap) => {
            wrap.beside(state.bodies[state.bodies.partition_point(|body| body.id < id)].position, *body)
        }
        None => *body,
    };
    let members = || {
        state.bodies.iter().zip(&labels).filter_map(|(body, &label)| Some((near_first(body, label?), label?)))
    };
    let mut found = BTreeMap::<u32, Clump>::new();
    for (body, id) in members() {
        found.entry(id).or_insert(Clump { id, ..Clump::default() }).absorb(&body);
    }
    for (body, id) in members() {
        found
            .entry(id)
            .and_modify(|c| c.radius = c.radius.max(c.position.distance(body.position) + body.radius));
    }
    if let Some(wrap) = wrap {
        found
            .values_mut()
            .for_each(|clump| (clump.position, clump.velocity) = wrap.inside(clump.position, clump.velocity));
    }

    let mut all = Clump::default();
    massive(&state.bodies).for_each(|body| all.absorb(body));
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
    let star = star.map(|(at, gm)| Primary { gm, moment: at * gm, momentum: DVec3::ZERO });
    let primaries = star.map(|star| primaries(star, g, state, &labels, &found));
    let orbit = |clump: &Clump| match &primaries {
        _ if wrap.is_some() => None,
        Some(primaries) => {
            let Primary { gm, moment, momentum } = primaries[&clump.id];
            Orbit::new(clump.position - moment / gm, clump.velocity - momentum / gm, gm)
        }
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

/// What a clump orbits. Each field is a sum weighted by g times mass: of 1, of position and of velocity.
#[derive(Clone, Copy)]
struct Primary {
    gm: f64,
    moment: DVec3,
    momentum: DVec3,
}

impl Primary {
    fn with(self, gm: f64, position: DVec3, velocity: DVec3) -> Self {
        Self {
            gm: self.gm + gm,
            moment: self.moment + position * gm,
            momentum: self.momentum + velocity * gm,
        }
    }
}

/// For each clump, the star with all the clumps and loose bodies that lie within it.
fn primaries(
    star: Primary,
    g: f64,
    state: &State,
    labels: &[Option<u32>],
    clumps: &BTreeMap<u32, Clump>,
) -> BTreeMap<u32, Primary> {
    let add =
        |primary: Primary, body: &Body| primary.with(g * body.active_mass(), body.position, body.velocity);
    let whole = state.bodies.iter().fold(star, add);
    let distance = |position: DVec3| position.distance(whole.moment / whole.gm);
    let loose = state.bodies.iter().zip(labels).filter(|(_, label)| label.is_none());
    let mut loose: Vec<_> = loose.map(|(body, _)| (distance(body.position), body)).collect();
    let mut outwards: Vec<_> = clumps.values().map(|clump| (distance(clump.position), clump)).collect();
    loose.sort_by(|a, b| a.0.total_cmp(&b.0));
    outwards.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut within, mut loose, mut primaries) = (star, loose.into_iter().peekable(), BTreeMap::new());
    for (reach, clump) in outwards {
        while let Some((_, body)) = loose.next_if(|&(distance, _)| distance < reach) {
            within = add(within, body);
        }
        primaries.insert(clump.id, within);
        within = within.with(g * clump.mass, clump.position, clump.velocity);
    }
    primaries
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
    clump_labels_under(state, &Rules::new(1.0, &[]))
}

/// The same, where bodies also touch across the boundary of some rules.
pub fn clump_labels_under(state: &State, rules: &Rules<'_>) -> Vec<Option<u32>> {
    let state = &*state.gathered();
    let wrap = Wrap::of(state, rules);
    let bodies = &state.bodies[..];
    // A union-find, whose roots are the lowest indices.
    let mut roots: Vec<usize> = (0..bodies.len()).collect();
    let mut touched = vec![false; bodies.len()];
    let grids = Grids::new(state, wrap, |body| body.radius);
    for place in grids.places() {
        grids.pairs_at(place, |a, b| {
            let reach = bodies[a].radius + bodies[b].radius;
            if wrap::offset(wrap.as_ref(), bodies[a].position, bodies[b].position).length_squared()
                < reach * reach
            {
                touched[a] = true;
                touched[b] = true;
                let (a, b) = (root(&mut roots, a), root(&mut roots, b));
                roots[a.max(b)] = a.min(b);
            }
        });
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
