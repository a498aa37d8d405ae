//! A force of one body as a trait, and the lists of them that a program adds to a world.

use crate::{Number, Pair, PairLaw, Pairwise, Particle, Vector, pair, subnormal};

/// A force that depends on one body, the time and its own parameters. Write it once, and it runs on every
/// backend with the same bits.
///
/// ```
/// use motes_core::{ForceLaw, Number, Particle, Record, Vector};
///
/// /// Stirs everything round the z axis.
/// struct Whirl {
///     strength: f64,
/// }
///
/// impl ForceLaw for Whirl {
///     const NAME: &'static str = "whirl";
///
///     fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
///         body.position.perp() * (body.mass * N::parameter(self.strength))
///     }
/// }
///
/// let body = Record::<f32, 2>::new(0, Vector([1.0, 0.0]), 3.0);
/// assert_eq!(Whirl { strength: 2.0 }.force(&body.particle(), 0.0), Vector([0.0, 6.0]));
/// ```
pub trait ForceLaw: Sync {
    /// Names the force in checkpoints and messages.
    const NAME: &'static str;

    /// The force on `body` at `time`, which is the step number times `dt`, plus how long the bodies have
    /// drifted in this step: half of it with leapfrog.
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, time: N) -> Vector<N, D>;
}

mod sealed {
    pub trait Sealed {}
}

/// The forces that a program adds after the scene's own: `()`, one [`ForceLaw`] or [`Pairwise`], or a tuple of
/// up to six. Tuples nest. It is sealed: implement [`ForceLaw`] or [`PairLaw`] instead.
pub trait CustomForces: Sync + sealed::Sealed {
    /// How many forces there are.
    const COUNT: usize;

    /// Visits each force's name, in order.
    fn names(visit: &mut dyn FnMut(&'static str));

    /// Adds each force of one body on `body` to `sum`, in order.
    fn add_to<N: Number, const D: usize>(&self, sum: &mut Vector<N, D>, body: &Particle<N, D>, time: N);

    /// How many of the forces are of pairs.
    #[doc(hidden)]
    const PAIR_LAWS: usize = 0;

    /// The cutoff of one of those.
    #[doc(hidden)]
    fn pair_cutoff(&self, _index: usize) -> f64 {
        0.0
    }

    /// Its [factor](pair::add_pull).
    #[doc(hidden)]
    #[inline(always)]
    fn pair_factor<N: Number>(&self, _index: usize, _pair: &Pair<N>, _time: N) -> N {
        N::zero()
    }
}

impl<L: PairLaw> sealed::Sealed for Pairwise<L> {}

impl<L: PairLaw> CustomForces for Pairwise<L> {
    const COUNT: usize = 1;
    const PAIR_LAWS: usize = 1;

    fn names(visit: &mut dyn FnMut(&'static str)) {
        visit(L::NAME);
    }

    #[inline(always)]
    fn add_to<N: Number, const D: usize>(&self, _: &mut Vector<N, D>, _: &Particle<N, D>, _: N) {}

    fn pair_cutoff(&self, _: usize) -> f64 {
        self.0.cutoff()
    }

    #[inline(always)]
    fn pair_factor<N: Number>(&self, _: usize, pair: &Pair<N>, time: N) -> N {
        pair::factor(&self.0, pair, time)
    }
}

impl<F: ForceLaw> sealed::Sealed for F {}

impl<F: ForceLaw> CustomForces for F {
    const COUNT: usize = 1;

    fn names(visit: &mut dyn FnMut(&'static str)) {
        visit(F::NAME);
    }

    #[inline(always)]
    fn add_to<N: Number, const D: usize>(&self, sum: &mut Vector<N, D>, body: &Particle<N, D>, time: N) {
        *sum = subnormal::add_force(*sum, subnormal::force(self, body, time));
    }
}

macro_rules! custom_tuple {
    ($($force:ident $index:tt)*) => {
        impl<$($force: CustomForces),*> sealed::Sealed for ($($force,)*) {}

        #[allow(unused_variables, reason = "the empty tuple has no force to pass them to")]
        impl<$($force: CustomForces),*> CustomForces for ($($force,)*) {
            const COUNT: usize = 0 $(+ $force::COUNT)*;
            const PAIR_LAWS: usize = 0 $(+ $force::PAIR_LAWS)*;

            fn names(visit: &mut dyn FnMut(&'static str)) {
                $($force::names(visit);)*
            }

            #[inline(always)]
            fn add_to<N: Number, const D: usize>(&self, sum: &mut Vector<N, D>, body: &Particle<N, D>, time: N) {
                $(self.$index.add_to(sum, body, time);)*
            }

            fn pair_cutoff(&self, index: usize) -> f64 {
                $(let Some(index) = index.checked_sub($force::PAIR_LAWS) else {
                    return self.$index.pair_cutoff(index);
                };)*
                0.0
            }

            #[inline(always)]
            fn pair_factor<N: Number>(&self, index: usize, pair: &Pair<N>, time: N) -> N {
                $(let Some(index) = index.checked_sub($force::PAIR_LAWS) else {
                    return self.$index.pair_factor(index, pair, time);
                };)*
                N::zero()
            }
        }
    };
}

custom_tuple!();
custom_tuple!(F0 0);
custom_tuple!(F0 0 F1 1);
custom_tuple!(F0 0 F1 1 F2 2);
custom_tuple!(F0 0 F1 1 F2 2 F3 3);
custom_tuple!(F0 0 F1 1 F2 2 F3 3 F4 4);
custom_tuple!(F0 0 F1 1 F2 2 F3 3 F4 4 F5 5);
