//! What a contact remembers.

use glam::DVec3;

use crate::{Number, Real, Vector, motion};

/// What a contact with [friction](crate::Contact::friction) remembers from step to step. It is part of the state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactSpring {
    /// The id of a round body. Of two, it is the lower.
    pub body: u32,
    /// What it touches.
    pub partner: Partner,
    /// How far the partner's surface has moved along the body's without slipping.
    pub shear: DVec3,
    /// How far they have rolled against resistance.
    pub roll: DVec3,
}

impl ContactSpring {
    /// One that is not stretched.
    pub const fn new(body: u32, partner: Partner) -> Self {
        Self { body, partner, shear: DVec3::ZERO, roll: DVec3::ZERO }
    }

    /// The ids of the one or two bodies that it needs.
    #[doc(hidden)]
    pub fn ids(&self) -> [u32; 2] {
        Key::new(self.body, self.partner).ids()
    }
}

/// What a round body touches. A state's springs are in order of their body, and then of this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Partner {
    /// The round body with this id.
    Grain(u32),
    /// A piece of wall. They count from 0: the arena's faces, then each plane and each point of each chain.
    Wall(u32),
    /// The solid with this id.
    Solid(u32),
}

/// A body and its [`Partner`], in the same order. All zeros is no contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// See [`ContactSpring::body`].
    pub body: u32,
    /// Which variant the partner is, from 1. It never changes, as hashes and checkpoints hold it.
    pub class: u32,
    /// What that variant holds.
    pub partner: u32,
}

#[allow(missing_docs, reason = "each is the class of that partner")]
impl Key {
    pub const GRAIN: u32 = 1;
    pub const WALL: u32 = 2;
    pub const SOLID: u32 = 3;
}

impl Key {
    /// Of a body and its partner.
    #[inline(always)]
    pub const fn new(body: u32, partner: Partner) -> Self {
        match partner {
            Partner::Grain(partner) => Self { body, class: Self::GRAIN, partner },
            Partner::Wall(partner) => Self { body, class: Self::WALL, partner },
            Partner::Solid(partner) => Self { body, class: Self::SOLID, partner },
        }
    }

    /// The partner, if the class is known.
    pub const fn to_partner(self) -> Option<Partner> {
        match self.class {
            Self::GRAIN => Some(Partner::Grain(self.partner)),
            Self::WALL => Some(Partner::Wall(self.partner)),
            Self::SOLID => Some(Partner::Solid(self.partner)),
            _ => None,
        }
    }

    /// The ids of the one or two bodies that it needs. Once either has gone, it is no part of the state.
    pub const fn ids(self) -> [u32; 2] {
        [self.body, if self.class == Self::WALL { self.body } else { self.partner }]
    }
}

/// The stretches of one contact, as one of its bodies sees them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Springs<N, const D: usize> {
    /// See [`ContactSpring::shear`].
    pub shear: Vector<N, D>,
    /// See [`ContactSpring::roll`].
    pub roll: Vector<N, D>,
}

impl<N: Number, const D: usize> Springs<N, D> {
    /// Those of a new contact.
    #[inline(always)]
    pub fn slack() -> Self {
        Self { shear: Vector::zero(), roll: Vector::zero() }
    }

    /// As the other body sees them.
    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self { shear: Vector::zero() - self.shear, roll: self.roll }
    }
}

/// A [`ContactSpring`] in a world's own precision and dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kept<T, const D: usize> {
    /// Whose it is.
    pub key: Key,
    /// What it holds.
    pub springs: Springs<T, D>,
}

impl<T: Real, const D: usize> Kept<T, D> {
    /// To fill storage with.
    pub const EMPTY: Self = Self {
        key: Key { body: 0, class: 0, partner: 0 },
        springs: Springs { shear: Vector::ZERO, roll: Vector::ZERO },
    };

    /// What is kept of a contact, if anything.
    #[inline(always)]
    pub fn of(key: Key, springs: Springs<T, D>) -> Option<Self> {
        (springs != Springs::slack()).then_some(Self { key, springs })
    }

    /// Rounds and flushes, as loading a body does.
    pub fn rounded(spring: &ContactSpring) -> Option<Self> {
        let [shear, roll] =
            [spring.shear, spring.roll].map(|own| motion::flush_vector(Vector::parameter(own)));
        Self::of(Key::new(spring.body, spring.partner), Springs { shear, roll })
    }

    /// In its public form, unless it is empty.
    pub fn widened(&self) -> Option<ContactSpring> {
        let (body, Springs { shear, roll }) = (self.key.body, self.springs);
        Some(ContactSpring { body, partner: self.key.to_partner()?, shear: shear.into(), roll: roll.into() })
    }

    /// The front of some storage, up to the first empty place.
    pub fn filled(storage: &[Self]) -> &[Self] {
        &storage[..storage.partition_point(|kept| kept.key.class != 0)]
    }
}

/// Looks a contact up in a sorted list.
pub fn recall<T: Real, const D: usize>(list: &[Kept<T, D>], key: Key) -> Option<Springs<T, D>> {
    list.binary_search_by_key(&key, |kept| kept.key).ok().map(|place| list[place].springs)
}
