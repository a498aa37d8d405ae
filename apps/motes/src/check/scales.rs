//! Checks of a scene's typical sizes, and of what its laws make of them.

use motes_core::declare::Typical;
use motes_core::glam::DVec3;
use motes_core::{Body, Force, Kind, Mutual, Precision, Softening};

use super::{Checked, Range};
use crate::Settings;
use crate::settings::massive;
use crate::spread::BodyList;

/// Typical values are taken from about this many bodies.
const SAMPLE: usize = 4096;
/// The spacing is taken from about this many.
const NEIGHBOURS: usize = 128;

/// A scene's sizes, to an order of magnitude. Zero where it has no such thing.
pub(super) struct Scales {
    /// The bodies' distance from the origin.
    pub distance: f64,
    pub radius: f64,
    /// What the bodies have at first, or will gain during the run.
    pub speed: f64,
    /// From the strongest force.
    pub acceleration: f64,
    /// From a body to its nearest neighbour. Among many bodies it errs on the long side.
    spacing: f64,
    mass: f64,
    charge: f64,
    count: usize,
    /// For masses and for charges.
    dominant: [Dominant; 2],
}

/// A few bodies, such as a star among rocks, may hold far more than the typical ones put together.
#[derive(Clone, Copy, Default)]
struct Dominant {
    /// What all bodies have beyond the typical amount.
    excess: f64,
    /// From the greatest of them to a typical body.
    distance: f64,
}

/// An inverse-square force as the bodies meet it.
struct Pull {
    /// The constant times one source's amount.
    weight: f64,
    distance: f64,
    softening: f64,
    field: f64,
}

impl Scales {
    pub fn of(settings: &Settings, bodies: BodyList<'_>, steps: u64) -> Self {
        let emitted = settings.emitted_bodies().copied();
        let all = bodies.iter().chain(emitted);
        let sources = || massive(bodies);
        // Nine in ten of the values that are not zero are no greater, so one stray changes nothing.
        let typical = |of: &dyn Fn(&Body) -> f64| {
            let values = all.clone().map(|body| of(&body)).filter(|&value| value > 0.0);
            let mut values: Vec<f64> = values.step_by(bodies.len() / SAMPLE + 1).collect();
            values.sort_by(f64::total_cmp);
            values.get(values.len() * 9 / 10).copied().unwrap_or(0.0)
        };
        let mut scales = Self {
            distance: typical(&|body| size(body.position)),
            radius: typical(&|body| body.radius.max(size(body.half))),
            speed: typical(&|body| size(body.velocity)),
            acceleration: 0.0,
            spacing: spacing(bodies),
            mass: [Body::active_mass, |body: &Body| body.mass]
                .map(|of| typical(&of))
                .into_iter()
                .find(|&mass| mass > 0.0)
                .unwrap_or(0.0),
            charge: typical(&|body| body.charge.abs()),
            count: bodies.len().min(sources().count() + 1) + 2 * settings.emitters.len(),
            dominant: Default::default(),
        };
        let dominant = |of: fn(&Body) -> f64, usual: f64| {
            let greatest =
                sources().max_by(|a, b| of(a).total_cmp(&of(b))).filter(|body| of(body) > usual)?;
            let excess = sources().map(|body| (of(&body) - usual).max(0.0)).sum();
            Some(Dominant { excess, distance: typical(&|body| size(body.position - greatest.position)) })
        };
        scales.dominant =
            [dominant(|body| body.mass, scales.mass), dominant(|body| body.charge.abs(), scales.charge)]
                .map(Option::unwrap_or_default);
        let duration = settings.dt * steps.max(1) as f64;
        for force in &settings.forces {
            let acceleration = scales.acceleration_from(force);
            // Falling into a pull gains about the orbital speed, however long the run.
            let most = scales.pull(force).map_or(f64::MAX, |pull| (acceleration * pull.distance).sqrt());
            scales.acceleration = scales.acceleration.max(acceleration);
            scales.speed = scales.speed.max((acceleration * duration).min(most));
        }
        scales
    }

    /// How fast, in radians per unit of time, bodies go round each other or round an attractor.
    pub fn frequency(&self, mutual: &Mutual, forces: &[Force]) -> f64 {
        let per_mass = if self.count > 0 { mutual.amount(self.mass, self.charge) / self.mass } else { 0.0 };
        let squared = |force: &Force, per_mass: f64| {
            self.pull(force)
                .filter(|pull| pull.distance > 0.0)
                .map_or(0.0, |pull| per_mass * pull.field / pull.distance)
        };
        let attractors = forces.iter().filter(|force| matches!(force, Force::Attractor(_)));
        let whole = attractors
            .map(|force| squared(force, 1.0))
            .fold(squared(&Force::Mutual(*mutual), per_mass), f64::max);
        // Neighbours, or bodies that touch.
        let apart = if self.radius > 0.0 { self.spacing.min(2.0 * self.radius) } else { self.spacing };
        let apart = apart.max(mutual.softening.length());
        let weight = (mutual.constant * mutual.amount(self.mass, self.charge)).abs();
        whole.max(if apart > 0.0 { 2.0 * weight * per_mass / apart.powi(3) } else { 0.0 }).sqrt()
    }

    fn pull(&self, force: &Force) -> Option<Pull> {
        let pull = |weight: f64, sources: usize, distance: f64, softening: &Softening| {
            let softening = softening.length();
            let distance = distance.max(softening);
            let field =
                if distance > 0.0 { weight.abs() * sources as f64 / (distance * distance) } else { 0.0 };
            Some(Pull { weight: weight.abs(), distance, softening, field })
        };
        match force {
            Force::Attractor(point) => {
                pull(point.g * point.mass, 1, self.distance.max(size(point.at)), &point.softening)
            }
            Force::Mutual(mutual) if self.count > 1 => {
                let weight = mutual.constant * mutual.amount(self.mass, self.charge);
                let whole = pull(weight, self.count - 1, self.distance, &mutual.softening)?;
                // Small groups that lie far apart feel their own members most.
                let nearest = pull(weight, 1, self.spacing, &mutual.softening)?;
                let Dominant { excess, distance } = mutual.amount(self.dominant[0], self.dominant[1]);
                let dominant = pull(mutual.constant * excess, 1, distance, &mutual.softening)?;
                Some(Pull { field: whole.field.max(nearest.field).max(dominant.field), ..whole })
            }
            _ => None,
        }
    }

    fn acceleration_from(&self, force: &Force) -> f64 {
        let Self { distance, mass, charge, .. } = *self;
        match force.kind() {
            _ if self.count == 0 => 0.0,
            Kind::OneBody(law) => law.physics().acceleration(&Typical { distance, mass, charge }),
            Kind::Far(mutual) => {
                self.pull(force).map_or(0.0, |pull| pull.field) * mutual.amount(mass, charge) / mass
            }
            Kind::Near(_) | Kind::Formula(_) | Kind::Pair(_) => 0.0,
        }
    }
}

fn spacing(bodies: BodyList<'_>) -> f64 {
    let sample: Vec<_> =
        bodies.iter().step_by(bodies.len() / NEIGHBOURS + 1).map(|body| body.position).collect();
    let sample = || sample.iter().copied();
    let nearest = |at| sample().map(|other| size(other - at)).filter(|&gap| gap > 0.0).reduce(f64::min);
    let mut gaps: Vec<_> = sample().filter_map(nearest).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 2).copied().unwrap_or(0.0)
}

fn size(vector: DVec3) -> f64 {
    vector.abs().max_element()
}

impl Range {
    /// For settings and bodies that are each valid.
    pub fn scales(&self, settings: &Settings, bodies: BodyList<'_>, steps: u64) -> Checked {
        super::integrator::sums_exactly(settings, bodies)?;
        self.reach(settings, bodies)?;
        let settings = &*settings.forwards();
        let scales = Scales::of(settings, bodies, steps);
        let (small, faint) = ((self.scale.0, f64::MAX), (self.faintest, f64::MAX));
        let travel = scales.speed * settings.dt * steps.max(1) as f64;
        if scales.count > 1 || travel > 0.0 {
            self.within("bodies", "the scene's size", scales.distance.max(travel).max(scales.radius), small)?;
        }
        self.within("bodies", "the typical radius", scales.radius, small)?;
        self.within("bodies", "the typical charge", scales.charge, self.amount)?;
        for (index, force) in settings.forces.iter().enumerate() {
            self.strength(force, &scales, bodies)
                .and_then(|()| self.friction(force, settings, bodies))
                .map_err(|complaint| complaint.within(index).within("forces"))?;
        }
        // Slow bodies are harmless where a contact or a formula is about to throw them.
        if !settings
            .forces
            .iter()
            .any(|force| matches!(force, Force::Contact(_) | Force::Formula(_) | Force::Pair(_)))
            || scales.acceleration > 0.0
        {
            self.within("bodies", "the typical speed", scales.speed, small)?;
            self.within("dt", "the move in one step", scales.speed * settings.dt, faint)?;
        }
        self.within("dt", "the change of velocity in one step", scales.acceleration * settings.dt, faint)
    }

    /// Friction takes a speed all the way down to the flush threshold, and its force must not be subnormal there.
    fn friction(&self, force: &Force, settings: &Settings, bodies: BodyList<'_>) -> Checked {
        let rate = match force.kind() {
            Kind::OneBody(law) => law.physics().character().damping,
            Kind::Far(_) | Kind::Formula(_) | Kind::Pair(_) => 0.0,
            Kind::Near(contact) => contact.damping,
        };
        // A weaker one is lost in the rounding of a velocity.
        if self.precision != Precision::F32 || rate * settings.dt < 1e-8 {
            return Ok(());
        }
        let all = bodies.iter().chain(settings.emitted_bodies().copied());
        let lightest = all.filter(|body| !body.fixed).map(|body| body.mass).reduce(f64::min).unwrap_or(0.0);
        self.within("", "its rate times the least mass", rate * lightest, (1e-18, f64::MAX))
    }

    fn strength(&self, force: &Force, scales: &Scales, bodies: BodyList<'_>) -> Checked {
        let (acceleration, large) = (scales.acceleration_from(force), (0.0, self.product.1));
        // A force that is lost in the rounding of a stronger one may be as faint as it likes.
        let matters = acceleration > 1e-6 * scales.acceleration;
        self.within("", "the force", acceleration * scales.mass, if matters { self.product } else { large })?;
        if let Force::Contact(contact) = force {
            self.within("", "the force", contact.stiffness * scales.radius * scales.mass, self.product)?;
        }
        let Some(pull) = scales.pull(force) else { return Ok(()) };
        let mut heaviest = pull.weight;
        if let Force::Mutual(mutual) = force {
            let weights =
                massive(bodies).map(|body| (mutual.constant * mutual.amount(body.mass, body.charge)).abs());
            heaviest = weights.fold(heaviest, f64::max);
            let what = mutual.amount("g times the greatest mass", "k times the greatest charge");
            self.within("", what, heaviest, if matters { self.amount } else { (0.0, self.amount.1) })?;
        }
        self.within("", "the distance that it acts over", pull.distance, (self.scale.0, f64::MAX))?;
        if matters {
            self.within("", "its field", pull.field, (self.faintest, f64::MAX))?;
        }
        match if pull.softening > 0.0 { pull.softening } else { pull.distance } {
            0.0 => Ok(()),
            near => self.within(
                "",
                "its strength over the cube of its shortest length",
                heaviest / near.powi(3),
                large,
            ),
        }
    }
}
