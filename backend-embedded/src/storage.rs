//! The buffers behind a [`World`](crate::World). Users name them only through [`world!`](crate::world!), so
//! a release can add one without breaking anybody.
//!
//! A new buffer is a row in the table at the foot of this file, and its length in the macro beside it.

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};

use motes_core::charges::Metal;
use motes_core::extras::Layout;
use motes_core::granular::{Kept, Piece};
use motes_core::radau::Track;
use motes_core::scalar::{AnchorGrid, FeatureSet, Keyed, Neighbour, Node, Only, Pole, Scratch, row_length};
use motes_core::solids::{Mover, Pair};
use motes_core::spin::Axial;
use motes_core::{Progress, Real, Record, Vector};

use crate::{Features, Plan};

#[cfg(feature = "alloc")]
const MOST_HOST_FIXTURES: usize = 4096;

mod sealed {
    pub trait Sealed {}
}

/// Where a [`World`](crate::World) keeps its bodies and does its work. Name it to be generic over worlds.
/// It is sealed.
pub trait Storage<T: Real, const D: usize>: sealed::Sealed {
    #[doc(hidden)]
    type Features: FeatureSet;
    #[doc(hidden)]
    fn capacity(&self) -> usize;
    #[doc(hidden)]
    fn bodies(&self) -> &[Record<T, D>];
    /// A row of [optional columns](motes_core::extras) for each place.
    #[doc(hidden)]
    fn extras(&self) -> &[T];
    /// In order, and then empty places.
    #[doc(hidden)]
    fn springs(&self) -> &[Kept<T, D>];
    #[doc(hidden)]
    fn extras_mut(&mut self) -> &mut [T] {
        self.all_parts().1
    }
    /// Drops bodies from the end, or adds blank ones, up to the capacity.
    #[doc(hidden)]
    fn resize(&mut self, count: usize);
    #[doc(hidden)]
    fn all_parts(&mut self) -> (&mut [Record<T, D>], &mut [T], Scratch<'_, T, D>);
    #[doc(hidden)]
    fn parts(&mut self) -> (&mut [Record<T, D>], Scratch<'_, T, D>) {
        let (bodies, _, scratch) = self.all_parts();
        (bodies, scratch)
    }
}

/// Storage with no parts on the heap. It is all zeros, so a `static` of it costs no flash.
pub trait Inline {
    /// No bodies.
    const EMPTY: Self;
}

const fn blank<T: Real, const D: usize>() -> Record<T, D> {
    Record::new(0, Vector::ZERO, T::ZERO)
}

macro_rules! buffers {
    ($plan:ident, $dimensions:ident; $($field:ident $LENGTH:ident: [$item:ty = $empty:expr; $length:expr],)*) => {
        /// Storage whose size is fixed at compile time.
        #[derive(Debug)]
        pub struct Arrays<T, const D: usize, const FEATURES: u64, const BODIES: usize, const EXTRAS: usize, $(const $LENGTH: usize),*> {
            bodies: heapless::Vec<Record<T, D>, BODIES>,
            extras: [T; EXTRAS],
            $($field: [$item; $LENGTH],)*
        }

        impl<T, const D: usize, const FEATURES: u64, const BODIES: usize, const EXTRAS: usize, $(const $LENGTH: usize),*>
            sealed::Sealed for Arrays<T, D, FEATURES, BODIES, EXTRAS, $($LENGTH),*> {}

        impl<T: Real, const D: usize, const FEATURES: u64, const BODIES: usize, const EXTRAS: usize, $(const $LENGTH: usize),*>
            Inline for Arrays<T, D, FEATURES, BODIES, EXTRAS, $($LENGTH),*>
        {
            const EMPTY: Self = Self { bodies: heapless::Vec::new(), extras: [T::ZERO; EXTRAS], $($field: [$empty; $LENGTH],)* };
        }

        impl<T: Real, const D: usize, const FEATURES: u64, const BODIES: usize, const EXTRAS: usize, $(const $LENGTH: usize),*>
            Storage<T, D> for Arrays<T, D, FEATURES, BODIES, EXTRAS, $($LENGTH),*>
        {
            type Features = Only<FEATURES>;

            fn capacity(&self) -> usize {
                BODIES
            }
            fn bodies(&self) -> &[Record<T, D>] {
                &self.bodies
            }
            fn resize(&mut self, count: usize) {
                self.bodies.truncate(count);
                while self.bodies.len() < count && self.bodies.push(blank()).is_ok() {}
            }
            fn extras(&self) -> &[T] {
                &self.extras
            }
            fn springs(&self) -> &[Kept<T, D>] {
                &self.springs
            }
            fn all_parts(&mut self) -> (&mut [Record<T, D>], &mut [T], Scratch<'_, T, D>) {
                (&mut self.bodies, &mut self.extras, Scratch { $($field: &mut self.$field,)* })
            }
        }

        /// Storage that is allocated once, and never grows.
        #[cfg(feature = "alloc")]
        #[derive(Debug)]
        pub struct Heap<T, const D: usize> {
            capacity: usize,
            bodies: Vec<Record<T, D>>,
            extras: Vec<T>,
            $($field: Vec<$item>,)*
        }

        #[cfg(feature = "alloc")]
        impl<T: Real, const D: usize> Heap<T, D> {
            pub(crate) fn new(capacity: usize) -> Self {
                let plan = Plan {
                    conductors: MOST_HOST_FIXTURES,
                    wall_pieces: MOST_HOST_FIXTURES,
                    solid_pairs: Some(64 * capacity),
                    springs: Some(16 * capacity),
                    ..Plan::with_features(Features::ALL.in_precision(T::PRECISION), capacity)
                };
                let extras = vec![T::ZERO; extras(&plan)];
                Self { capacity, bodies: Vec::with_capacity(capacity), extras, $($field: vec![$empty; $field(&plan, D)],)* }
            }
        }

        #[cfg(feature = "alloc")]
        impl<T, const D: usize> sealed::Sealed for Heap<T, D> {}

        #[cfg(feature = "alloc")]
        impl<T: Real, const D: usize> Storage<T, D> for Heap<T, D> {
            type Features = motes_core::scalar::Everything;

            fn capacity(&self) -> usize {
                self.capacity
            }
            fn bodies(&self) -> &[Record<T, D>] {
                &self.bodies
            }
            fn resize(&mut self, count: usize) {
                self.bodies.resize(count.min(self.capacity), blank());
            }
            fn extras(&self) -> &[T] {
                &self.extras
            }
            fn springs(&self) -> &[Kept<T, D>] {
                &self.springs
            }
            fn all_parts(&mut self) -> (&mut [Record<T, D>], &mut [T], Scratch<'_, T, D>) {
                (&mut self.bodies, &mut self.extras, Scratch { $($field: &mut self.$field,)* })
            }
        }

        $(
            /// The length of the buffer of this name.
            #[allow(unused_variables, reason = "few lengths depend on the dimension")]
            pub const fn $field($plan: &Plan, $dimensions: usize) -> usize {
                $length
            }
        )*

        impl Plan {
            /// The bytes of RAM that a world of this plan takes, padding included, on any processor.
            pub const fn ram<T: Real, const D: usize>(&self) -> usize {
                let fixed = size_of::<Progress>() + size_of::<u64>();
                let buffers = extras(self) * size_of::<T>() $(+ $field(self, D) * size_of::<$item>())*;
                (fixed + self.bodies * size_of::<Record<T, D>>() + buffers).next_multiple_of(8)
            }
        }
    };
}

/// Whether a world needs the spatial hash.
pub(crate) const fn is_hashed(features: Features) -> bool {
    let lists_suffice = features.has(Features::NEIGHBOUR_LISTS) && !features.has(Features::BOUNDARY);
    features.has(Features::CURVY.with(Features::PAIR).with(LINKED))
        || features.has(Features::CONTACT) && !lists_suffice
}

const fn hashed(plan: &Plan, count: usize) -> usize {
    if is_hashed(plan.features) { count } else { 0 }
}

const fn listed(plan: &Plan, count: usize) -> usize {
    plan.room(Features::NEIGHBOUR_LISTS, plan.room(Features::CONTACT, count))
}

const LINKED: Features = Features::MERGE.with(Features::RECOMBINATION);

/// How many numbers the optional columns take.
pub const fn extras(plan: &Plan) -> usize {
    plan.bodies * Layout::of(plan.features).width()
}

buffers! {
    plan, dimensions;
    sums SUMS: [Vector<T, D> = Vector::ZERO; plan.bodies],
    origins ORIGINS: [Vector<T, D> = Vector::ZERO; plan.room(Features::KEEPS_ORIGINS, plan.bodies)],
    order ORDER: [Keyed = Keyed::EMPTY; plan.room(Features::PYRAMID.with(Features::MULTIPOLE).with(Features::TRACER), plan.bodies)],
    nodes NODES: [Node<T, D> = Node::EMPTY; plan.cell_count()],
    poles POLES: [Pole<T, D> = Pole::BLANK; plan.pole_count()],
    terms TERMS: [T = T::ZERO; plan.pole_count() * plan.terms_per_pole(dimensions)],
    buckets BUCKETS: [u32 = 0; hashed(plan, 2 * plan.bodies.next_power_of_two())],
    entries ENTRIES: [u32 = 0; if plan.features.has(Features::SOLIDS) { plan.bodies } else { hashed(plan, plan.bodies) }],
    anchor_grid ANCHOR_GRID: [AnchorGrid<T> = AnchorGrid::EMPTY; listed(plan, 1)],
    heads HEADS: [u16 = 0; listed(plan, 2 * plan.bodies.next_power_of_two())],
    neighbours NEIGHBOURS: [Neighbour<T, D> = Neighbour::EMPTY; listed(plan, plan.bodies)],
    rows ROWS: [u16 = 0; listed(plan, plan.bodies * row_length(dimensions))],
    links LINKS: [u32 = 0; plan.room(LINKED, plan.bodies)],
    metals METALS: [Metal<T, D> = Metal::EMPTY; plan.room(Features::CONDUCTORS, plan.conductors)],
    kept KEPT: [Vector<T, D> = Vector::ZERO; plan.room(Features::KEEPS_VELOCITIES, plan.bodies)],
    reactions REACTIONS: [Vector<T, D> = Vector::ZERO; plan.room(Features::SOLIDS, plan.room(Features::CONTACT, plan.bodies))],
    movers MOVERS: [Mover<T, D> = Mover::EMPTY; plan.room(Features::SOLIDS, plan.bodies)],
    pairs PAIRS: [Pair<T> = Pair::EMPTY; plan.solid_pair_count()],
    tracks TRACKS: [Track<T, D> = Track::EMPTY; plan.room(Features::RADAU, plan.bodies)],
    pieces PIECES: [Piece<T, D> = Piece::EMPTY; plan.room(Features::GRANULAR, plan.wall_pieces)],
    rims RIMS: [Axial<T, D> = Axial::ZERO; plan.room(Features::FRICTION, plan.bodies)],
    springs SPRINGS: [Kept<T, D> = Kept::EMPTY; plan.spring_count(dimensions)],
    next_springs NEXT_SPRINGS: [Kept<T, D> = Kept::EMPTY; plan.spring_count(dimensions)],
}

/// The type of a [`World`](crate::World) with a precision, a dimension and a constant [`Plan`](crate::Plan):
/// `world!(f32, 2, PLAN)`. The [crate's example](crate) uses it.
#[macro_export]
macro_rules! world {
    ($real:ty, $dimensions:expr, $plan:expr) => {
        $crate::world!(@ $real, $dimensions, $plan, sums origins order nodes poles terms buckets entries anchor_grid heads neighbours rows links metals kept reactions movers pairs tracks pieces rims springs next_springs)
    };
    (@ $real:ty, $dimensions:expr, $plan:expr, $($buffer:ident)*) => {
        $crate::World<$real, { $dimensions }, $crate::storage::Arrays<
            $real,
            { $dimensions },
            { $plan.features.bits() },
            { $plan.bodies },
            { $crate::storage::extras(&$plan) },
            $({ $crate::storage::$buffer(&$plan, $dimensions) },)*
        >>
    };
}
