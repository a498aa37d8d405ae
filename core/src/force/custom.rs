//! A force of one body as a trait, and the lists of them that a program adds to a world.

use crate::{Number, Particle, Vector, subnormal};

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

/// The forces that a program adds after the scene's own: `()`, one [`ForceLaw`], or a tuple of up to six.
/// Tuples nest. It is sealed: implement [`ForceLaw`] instead.
pub trait CustomForces: Sync + sealed::Sealed {
    /// How many forces there are.
    const COUNT: usize;

    /// Visits each force's name, in order.
    fn names(visit: &mut dyn FnMut(&'static str));

    /// Adds each force on `body` to `sum`, in order.
    fn add_to<N: Number, const D: usize>(&self, sum: &mut Vector<N, D>, body: &Particle<N, D>, time: N);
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

            fn names(visit: &mut dyn FnMut(&'static str)) {
                $($force::names(visit);)*
            }

            #[inline(always)]
            fn add_to<N: Number, const D: usize>(&self, sum: &mut Vector<N, D>, body: &Particle<N, D>, time: N) {
                $(self.$index.add_to(sum, body, time);)*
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
