//! Forces by which every body acts on every other: gravity and Coulomb's law.
//!
//! Each body is a source of some [weight](Mutual::weight). The pulls of all sources on a body, its own
//! included, add up to a field, and the field becomes a [force](Mutual::force).

use crate::declare::{
    Construction, Declared, Dimension, Field, Form, Relation, Slot, Structure, declare_choice,
};
use crate::space::separation;
use crate::{Grade, Number, Softening, SofteningLaw, Vector, motion};

/// How the pulls of all bodies are summed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// [`Direct`](Self::Direct) up to [`Solver::DIRECT_UP_TO`] bodies, then the pyramid.
    #[default]
    Auto,
    /// Every pair, with sources in id order.
    Direct,
    /// Distant bodies in groups, through a tree of cells. [`Mutual::theta`] sets the error.
    Pyramid,
    /// Cells act on cells, to within [`Mutual::tolerance`]. It is faster than the pyramid and conserves momentum.
    /// Dominant bodies are summed directly, and so are up to [`Solver::DIRECT_UP_TO`] bodies.
    Multipole,
}

/// What a [`Solver`] does with some number of bodies. It is exhaustive, so that no backend overlooks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the solver of that name")]
pub enum Summation {
    Direct,
    Pyramid,
    Multipole,
}

declare_choice! {
    Solver = Self::Auto;
    1 "auto" Auto,
    2 "direct" Direct,
    3 "pyramid" Pyramid,
    4 "multipole" Multipole,
}

impl Solver {
    /// The most bodies that [`Auto`](Self::Auto) and [`Multipole`](Self::Multipole) sum directly, on every backend.
    pub const DIRECT_UP_TO: usize = 2048;

    /// Whether this many bodies go through the pyramid.
    pub const fn uses_pyramid(self, bodies: usize) -> bool {
        matches!(self.choose(bodies), Summation::Pyramid)
    }

    /// How this many bodies are summed.
    #[doc(hidden)]
    pub const fn choose(self, bodies: usize) -> Summation {
        match (self, bodies > Self::DIRECT_UP_TO) {
            (Self::Pyramid, _) | (Self::Auto, true) => Summation::Pyramid,
            (Self::Multipole, true) => Summation::Multipole,
            (Self::Direct, _) | (Self::Auto | Self::Multipole, false) => Summation::Direct,
        }
    }
}

/// Gravity or Coulomb's law between all bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mutual {
    /// g for gravity, k for Coulomb's law.
    pub constant: f64,
    /// What becomes of the force at close range.
    pub softening: Softening,
    /// How the sum is taken.
    pub solver: Solver,
    /// The pyramid's opening angle, above 0 and at most 1: the greatest ratio of a cell's radius to its
    /// distance at which it counts as one source. `None` takes the default for the dimension.
    pub theta: Option<f64>,
    /// The median relative error that the multipole solver aims at, from 1e-2 to 1e-6.
    pub tolerance: f64,
    /// The force is summed once in this many steps, and then kicks for all of them. At least 1.
    pub every: u32,
    coulomb: bool,
}

impl Mutual {
    /// Unsoftened gravity: masses attract.
    pub const fn gravity(g: f64) -> Self {
        Self {
            constant: g,
            softening: Softening::None,
            solver: Solver::Auto,
            theta: None,
            tolerance: 1e-3,
            every: 1,
            coulomb: false,
        }
    }

    /// Coulomb's law, unsoftened: like charges repel.
    pub const fn coulomb(k: f64) -> Self {
        Self { coulomb: true, ..Self::gravity(k) }
    }

    /// Whether it acts on charge rather than mass, so that weights have either sign.
    pub const fn is_coulomb(&self) -> bool {
        self.coulomb
    }

    /// `theta`, or its default.
    pub const fn opening_angle(&self, dimensions: usize) -> f64 {
        // Pulls largely cancel in a flat ring and in a plasma, so their errors weigh more there.
        match (self.theta, dimensions, self.coulomb) {
            (Some(theta), ..) => theta,
            (None, 2, false) => 0.325,
            (None, 2, true) => 0.3,
            (None, _, false) => 0.59,
            (None, _, true) => 0.5,
        }
    }

    /// Whichever of a body's mass and charge this force acts on.
    #[doc(hidden)]
    #[inline(always)]
    pub fn amount<A>(&self, mass: A, charge: A) -> A {
        if self.coulomb { charge } else { mass }
    }

    /// How strongly a body with this [amount](Self::amount) pulls. The constant goes in here, before the
    /// sum, so that the sum has the size of the result.
    #[doc(hidden)]
    #[inline(always)]
    pub fn weight<N: Number>(&self, amount: N) -> N {
        N::parameter(if self.coulomb { -self.constant } else { self.constant }) * amount
    }

    /// The field at `target` of one source.
    #[doc(hidden)]
    #[inline(always)]
    pub fn pull<N: Number, const D: usize>(
        softening: &impl SofteningLaw,
        target: Vector<N, D>,
        source: Vector<N, D>,
        weight: N,
    ) -> Vector<N, D> {
        let offset = separation(target, source);
        offset * softening.pull(offset.length_squared(), weight, Grade::Quick)
    }

    /// The force that a summed field exerts on a body with this [amount](Self::amount). A field so faint
    /// that subnormals could have shaped it is dropped.
    #[doc(hidden)]
    #[inline(always)]
    pub fn force<N: Number, const D: usize>(field: Vector<N, D>, amount: N) -> Vector<N, D> {
        motion::flush_vector(field) * amount
    }
}

/// Gravity and Coulomb's law differ only in their constant.
const fn fields(key: &'static str, constant: Field) -> [Field; 6] {
    [
        Field { key, ..constant.named(1, "constant") },
        Softening::FIELD.named(2, "softening"),
        Field::plain("How the pulls are summed.").named(3, "solver"),
        Field::plain("The pyramid's opening angle. Smaller is slower and more accurate.")
            .share()
            .named(4, "theta"),
        Field::plain("The median relative error that the multipole solver aims at, from 1e-2 to 1e-6.")
            .positive()
            .named(5, "tolerance"),
        Field::plain("Sum it once in this many steps, as a kick that many times as large.")
            .positive()
            .named(6, "every"),
    ]
}

const GRAVITY: Form = Form {
    name: "Mutual",
    construction: Construction::Call("gravity", &["constant"]),
    fields: &fields("g", Field::of(Dimension::GRAVITATIONAL_CONSTANT, "The constant of gravity.")),
};
const COULOMB: Form = Form {
    name: "Mutual",
    construction: Construction::Call("coulomb", &["constant"]),
    fields: &fields("k", Field::of(Dimension::COULOMB_CONSTANT, "Coulomb's constant.")),
};

impl Structure for Mutual {
    fn form(&self) -> &'static Form {
        if self.coulomb { &COULOMB } else { &GRAVITY }
    }

    fn field(&mut self, index: usize) -> Slot<'_> {
        let Self { constant, softening, solver, theta, tolerance, every, coulomb: _ } = self;
        Slot::pick(
            [constant.slot(), softening.slot(), solver.slot(), theta.slot(), tolerance.slot(), every.slot()],
            index,
        )
    }

    fn reset(&mut self) {
        self.constant = 1.0;
        self.construct();
    }

    fn construct(&mut self) {
        *self = Self { coulomb: self.coulomb, ..Self::gravity(self.constant) };
    }

    fn with_copy(&self, visit: &mut dyn FnMut(&mut dyn Structure)) {
        visit(&mut { *self });
    }

    fn relations(&self, _dimensions: usize, require: &mut dyn FnMut(Relation)) {
        require(Relation::Holds {
            key: "theta",
            condition: self.theta != Some(0.0),
            otherwise: "must be above 0 and at most 1; for exact sums set solver = \"direct\"",
        });
        require(Relation::Holds {
            key: "tolerance",
            condition: (1e-6..=1e-2).contains(&self.tolerance),
            otherwise: "must be from 1e-6 to 1e-2; for exact sums set solver = \"direct\"",
        });
    }
}
