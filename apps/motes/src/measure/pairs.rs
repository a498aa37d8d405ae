//! The potential energy of sources, by a dual-tree walk. Two groups that are far apart count as one pair, to second order in their
//! sizes, so the cost is linear in the bodies.

use motes_core::SofteningLaw;
use motes_core::glam::{DMat3, DVec3};

/// Two groups are far apart if their radii add up to less than this share of their distance.
const OPENING: f64 = 0.6;
/// Smaller groups are not worth another thread.
const PARALLEL_FROM: usize = 8192;

pub const NUMBERS_OF_A_GROUP: usize = 17;

#[derive(Clone, Copy)]
pub struct Source {
    pub position: DVec3,
    pub amount: f64,
}

impl Source {
    pub fn numbers(&self) -> [f64; 4] {
        self.position.extend(self.amount).to_array()
    }

    pub fn from_numbers(&[x, y, z, amount]: &[f64; 4]) -> Self {
        Self { position: DVec3::new(x, y, z), amount }
    }
}

pub struct Group<'a> {
    pub sources: &'a [Source],
    pub center: DVec3,
    pub radius: f64,
    pub amount: f64,
    dipole: DVec3,
    pub second_moment: DMat3,
    pub halves: Option<Box<(Self, Self)>>,
}

/// The split is by count alone, so the sum has the same order on any number of threads.
fn both<A: Send, B: Send>(
    count: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if count < PARALLEL_FROM { (a(), b()) } else { rayon::join(a, b) }
}

/// Orders the sources so that each half, and each half of that, is compact.
pub fn arrange(sources: &mut [Source], leaf: usize) {
    let count = sources.len();
    if count > leaf {
        let bounds = |(min, max): (DVec3, DVec3), source: &Source| {
            (min.min(source.position), max.max(source.position))
        };
        let (min, max) = sources.iter().fold((DVec3::MAX, DVec3::MIN), bounds);
        let axis = (max - min).max_position();
        sources.select_nth_unstable_by(count / 2, |a, b| a.position[axis].total_cmp(&b.position[axis]));
        let (low, high) = sources.split_at_mut(count / 2);
        both(count, || arrange(low, leaf), || arrange(high, leaf));
    }
}

impl<'a> Group<'a> {
    pub fn new(sources: &'a [Source], leaf: usize) -> Self {
        let bulk: f64 = sources.iter().map(|source| source.amount.abs()).sum();
        // Measured from one of them, so that sources at one point have a radius of exactly zero.
        let first = sources.first().map_or(DVec3::ZERO, |source| source.position);
        let offset: DVec3 =
            sources.iter().map(|source| (source.position - first) * source.amount.abs()).sum();
        let center = first + offset / bulk;
        let (mut squared, mut amount, mut dipole, mut second_moment) = (0f64, 0.0, DVec3::ZERO, DMat3::ZERO);
        for source in sources {
            let arm = source.position - center;
            let moment = arm * source.amount;
            squared = squared.max(arm.length_squared());
            amount += source.amount;
            dipole += moment;
            second_moment += DMat3::from_cols(moment * arm.x, moment * arm.y, moment * arm.z);
        }
        let (low, high) = sources.split_at(sources.len() / 2);
        let halves = (sources.len() > leaf)
            .then(|| Box::new(both(sources.len(), || Self::new(low, leaf), || Self::new(high, leaf))));
        Self { sources, center, radius: squared.sqrt(), amount, dipole, second_moment, halves }
    }

    /// All that a far group needs of it.
    pub fn numbers(&self) -> Vec<f64> {
        let vectors =
            [self.center.extend(self.radius).to_array(), self.dipole.extend(self.amount).to_array()];
        [vectors.as_flattened(), &self.second_moment.to_cols_array()].concat()
    }

    pub fn from_numbers(numbers: &[f64; NUMBERS_OF_A_GROUP]) -> Self {
        let (center, dipole) = (DVec3::from_slice(numbers), DVec3::from_slice(&numbers[4..]));
        let (radius, amount, second_moment) = (numbers[3], numbers[7], DMat3::from_cols_slice(&numbers[8..]));
        Self { sources: &[], center, radius, amount, dipole, second_moment, halves: None }
    }

    /// Whether it counts as one pair with another group that has been moved by `shift`.
    pub fn is_far_from(&self, other: &Self, shift: DVec3) -> bool {
        (self.radius + other.radius).powi(2)
            <= OPENING * OPENING * (other.center + shift - self.center).length_squared()
    }

    pub fn within(&self, law: &(impl SofteningLaw + Sync)) -> f64 {
        let Some((low, high)) = self.halves.as_deref() else {
            let with_earlier = |(index, source)| direct(law, source, DVec3::ZERO, &self.sources[..index]);
            return self.sources.iter().enumerate().map(with_earlier).sum();
        };
        let (a, b) = both(self.sources.len(), || low.within(law), || high.within(law));
        a + b + low.with(high, DVec3::ZERO, law)
    }

    /// With another group that has been moved by `shift`.
    pub fn with(&self, other: &Self, shift: DVec3, law: &(impl SofteningLaw + Sync)) -> f64 {
        if self.is_far_from(other, shift) {
            return self.far_from(other, other.center + shift - self.center, law);
        }
        let split_ours = other.halves.is_none() || (self.halves.is_some() && self.radius >= other.radius);
        let (split, whole, away) = if split_ours { (self, other, shift) } else { (other, self, -shift) };
        match split.halves.as_deref() {
            Some((low, high)) => {
                let (a, b) =
                    both(split.sources.len(), || low.with(whole, away, law), || high.with(whole, away, law));
                a + b
            }
            None => self.sources.iter().map(|source| direct(law, source, shift, other.sources)).sum(),
        }
    }

    fn far_from(&self, other: &Self, offset: DVec3, law: &impl SofteningLaw) -> f64 {
        let expansion = law.expansion(offset.length_squared());
        let (pull, along) = (expansion.strength * expansion.inverse, offset * expansion.inverse);
        let first = other.dipole * self.amount - self.dipole * other.amount;
        let second = other.second_moment * self.amount + self.second_moment * other.amount;
        let trace = second.x_axis.x + second.y_axis.y + second.z_axis.z - 2.0 * self.dipole.dot(other.dipole);
        let radial = along.dot(second * along) - 2.0 * self.dipole.dot(along) * other.dipole.dot(along);
        self.amount * other.amount * law.potential(offset.length())
            + pull * (offset.dot(first) + 0.5 * (trace - 3.0 * expansion.slope * radial))
    }
}

fn direct(law: &impl SofteningLaw, source: &Source, shift: DVec3, others: &[Source]) -> f64 {
    let potential = |other: &Source| {
        other.amount * law.potential((source.position - shift).distance_squared(other.position).sqrt())
    };
    source.amount * others.iter().map(potential).sum::<f64>()
}
