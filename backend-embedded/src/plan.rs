//! What a world has room and code for.

use motes_core::granular::most_pieces;
use motes_core::multipole::{MOST_ORDER, Method, term_count};
use motes_core::pyramid::most_cells;
use motes_core::{Force, Mutual, Rules, Solver};

use crate::Features;

/// What a world has room and code for. [`world!`](crate::world!) turns a constant plan into a type.
///
/// ```
/// use motes_embedded::{Features, Plan};
///
/// const PLAN: Plan = Plan::with_features(Features::WEIGHT.with(Features::CONTACT), 50);
/// const _: () = assert!(PLAN.ram::<f32, 2>() < 4096);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The most bodies at one time.
    pub bodies: usize,
    /// The parts of the step that are compiled in.
    pub features: Features,
    /// The most cells in a pyramid. `None` allows for the worst case, nearly two cells a body. Most scenes
    /// need an eighth of that, and a step that needs more than it has is refused.
    pub cells: Option<usize>,
    /// The most cells of the multipole solver. `None` allows one for every four bodies, which is about twice what
    /// most scenes need.
    pub multipole_cells: Option<usize>,
    /// The highest order of their expansions in two and in three dimensions, which rises as the tolerance falls.
    pub(crate) orders: [usize; 2],
    /// The most conductors.
    pub conductors: usize,
    /// The most pairs of solids that may meet within one step. `None` allows 16 for each body, or every
    /// pair if that is fewer.
    pub solid_pairs: Option<usize>,
    /// The most pieces of wall: six for an arena, one for each plane and one for each point of a chain.
    pub wall_pieces: usize,
    /// The most contacts with friction. `None` allows for a close packing of equal bodies: three for each in two
    /// dimensions and six in three. A step that needs more is refused.
    pub springs: Option<usize>,
}

impl Plan {
    /// Just enough for these rules and this many bodies.
    pub const fn new(rules: &Rules<'_>, bodies: usize) -> Self {
        Self {
            conductors: rules.conductors.len(),
            wall_pieces: most_pieces(rules),
            orders: [highest_order(rules.forces, 2), highest_order(rules.forces, 3)],
            ..Self::with_features(Features::of(rules, bodies), bodies)
        }
    }

    /// Enough for any rules that stay within `features` and have up to 8 conductors and 16 pieces of wall.
    pub const fn with_features(features: Features, bodies: usize) -> Self {
        Self {
            bodies,
            features,
            cells: None,
            multipole_cells: None,
            orders: [MOST_ORDER; 2],
            conductors: 8,
            solid_pairs: None,
            wall_pieces: 16,
            springs: None,
        }
    }

    /// Enough for either plan, one at a time.
    pub const fn or(self, other: Self) -> Self {
        Self {
            bodies: larger(self.bodies, other.bodies),
            features: self.features.with(other.features),
            cells: Some(larger(self.cell_count(), other.cell_count())),
            multipole_cells: Some(larger(self.pole_count(), other.pole_count())),
            orders: [larger(self.order(2), other.order(2)), larger(self.order(3), other.order(3))],
            conductors: larger(self.conductors, other.conductors),
            solid_pairs: Some(larger(self.solid_pair_count(), other.solid_pair_count())),
            wall_pieces: larger(self.wall_pieces, other.wall_pieces),
            springs: match (self.springs, other.springs) {
                (None, None) => None,
                _ => Some(larger(self.spring_count(3), other.spring_count(3))),
            },
        }
    }

    /// `count` if the plan has any of these features, and otherwise nothing.
    pub(crate) const fn room(&self, features: Features, count: usize) -> usize {
        if self.features.has(features) { count } else { 0 }
    }

    pub(crate) const fn solid_pair_count(&self) -> usize {
        let each = if self.bodies < 32 { self.bodies / 2 } else { 16 };
        match self.solid_pairs {
            Some(pairs) => self.room(Features::SOLIDS, pairs),
            None => self.room(Features::SOLIDS, each * self.bodies),
        }
    }

    pub(crate) const fn spring_count(&self, dimensions: usize) -> usize {
        match self.springs {
            Some(springs) => self.room(Features::FRICTION, springs),
            None => self.room(Features::FRICTION, 3 * (dimensions - 1) * self.bodies + 16),
        }
    }

    pub(crate) const fn cell_count(&self) -> usize {
        match self.cells {
            Some(cells) => self.room(Features::PYRAMID, cells),
            None => self.room(Features::PYRAMID, most_cells(self.bodies)),
        }
    }

    pub(crate) const fn pole_count(&self) -> usize {
        match self.multipole_cells {
            Some(cells) => self.room(Features::MULTIPOLE, cells),
            None if self.bodies <= Solver::DIRECT_UP_TO => 0,
            None => self.room(Features::MULTIPOLE, self.bodies / 4 + 256),
        }
    }

    pub(crate) const fn terms_per_pole(&self, dimensions: usize) -> usize {
        let order = larger(self.order(dimensions), 1);
        term_count(order - 1, dimensions) + term_count(order, dimensions)
    }

    const fn order(&self, dimensions: usize) -> usize {
        self.room(Features::MULTIPOLE, self.orders[dimensions - 2])
    }
}

const fn highest_order(mut forces: &[Force], dimensions: usize) -> usize {
    let mut highest = 0;
    while let [force, rest @ ..] = forces {
        if let Force::Mutual(mutual @ Mutual { solver: Solver::Multipole, .. }) = force {
            highest = larger(highest, Method::of(mutual, dimensions).order);
        }
        forces = rest;
    }
    if highest == 0 { MOST_ORDER } else { highest }
}

const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
