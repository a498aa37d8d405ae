//! What must hold of any step, worked out in `f64` with none of the engine's laws.

use motes::glam::DVec3;
use motes::{Arena, Body, Collisions, CurvyRules, Force, Integrator, Precision, Rules, Shape, State};
use motes_core::Real;

type Verdict = Result<(), String>;

macro_rules! demand {
    ($holds:expr, $($complaint:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($complaint)*));
        }
    };
}

pub struct Step<'a> {
    pub rules: Rules<'a>,
    pub before: &'a State,
    /// On each body of `before`.
    pub forces: &'a [DVec3],
    pub after: &'a State,
}

impl Step<'_> {
    pub fn check(&self) -> Verdict {
        self.every_body_is_accounted_for()?;
        self.old().iter().try_for_each(|body| self.body_is_in_order(body))?;
        self.pairs_are_in_order()?;
        self.mass_and_charge_are_kept()?;
        self.collisions_keep_momentum_and_gain_no_energy()
    }

    fn epsilon(&self) -> f64 {
        if self.after.precision == Precision::F32 { f32::EPSILON.into() } else { f64::EPSILON }
    }

    /// The error of a sum over the bodies, as a share of its terms.
    fn rounding(&self) -> f64 {
        self.epsilon() * (16 + self.before.bodies.len()) as f64
    }

    /// The bodies after the step, but for those that it emitted.
    fn old(&self) -> &[Body] {
        let bodies = &self.after.bodies;
        &bodies[..bodies.partition_point(|body| body.id < self.before.progress.next_id)]
    }

    fn every_body_is_accounted_for(&self) -> Verdict {
        let ever = |State { progress, bodies, .. }: &State| {
            (bodies.len() as u64 + progress.escaped + progress.recombined + progress.merged)
                .wrapping_sub(progress.emitted)
        };
        demand!(ever(self.before) == ever(self.after), "the tallies miss a body");
        let ids = self.after.bodies.iter().map(|body| body.id).chain([self.after.progress.next_id]);
        demand!(ids.is_sorted_by(|a, b| a < b), "the ids are out of order");
        let due = self.rules.emitters.iter().filter(|one| self.after.progress.step.is_multiple_of(one.every));
        demand!(self.old().len() + due.count() == self.after.bodies.len(), "an emitter missed its turn");
        Ok(())
    }

    fn body_is_in_order(&self, body: &Body) -> Verdict {
        let Body { id, position, velocity, half, .. } = *body;
        let sum = (position + velocity).element_sum() + body.mass + body.radius + body.charge + body.turn;
        demand!(sum.is_finite(), "{body:?} is not finite");
        let was = self.before.bodies.iter().find(|was| was.id == id).ok_or("a body came from nowhere")?;
        demand!((body.kind, body.tracer) == (was.kind, was.tracer), "body {id} changed its kind");
        let curves = matches!(self.rules.collisions, Some(Collisions::Curvy(_)));
        let shears = self.rules.boundary.is_some_and(|boundary| boundary.omega().is_some());
        demand!(
            !body.fixed || curves || shears || velocity == was.velocity,
            "fixed body {id} changed its velocity"
        );
        demand!(
            body.spin.is_finite() && (!body.fixed || body.spin == was.spin),
            "body {id} has the wrong spin"
        );
        if let Some(boundary) = self.rules.boundary {
            let beyond =
                (boundary.min - position).max(position - boundary.max) / (boundary.max - boundary.min);
            let mut axes = (0..3).filter(|&axis| boundary.wraps(self.after.dimensions)[axis]);
            demand!(axes.all(|axis| beyond[axis] <= self.epsilon()), "body {id} is outside the box");
        }
        let farthest = self.rules.escape.unwrap_or(f64::INFINITY) * (1.0 + 4.0 * self.epsilon());
        demand!(position.length() <= farthest, "body {id} should have escaped");

        let holds = |shape| match shape {
            Shape::Box { min, max } => {
                let beyond = (min - position).max(position - max) + half;
                beyond.cmple((min.abs() + max.abs()) * (8.0 * self.epsilon())).all()
            }
            Shape::Ball { center, radius } => position.distance(center) <= radius,
            _ => true,
        };
        if half == DVec3::ZERO {
            let metal = body.parent.map(|index| self.rules.conductors[usize::from(index)]);
            let shape = metal.map(|metal| metal.shape_at(self.after.progress.step, self.rules.dt));
            demand!(shape.is_none_or(holds), "body {id} is outside its conductor");
        } else if let Some(Arena { shape: shape @ Shape::Box { .. }, .. }) = self.rules.arena {
            demand!(body.fixed || holds(shape), "solid {id} left the arena");
        }
        let trappable = body.charge != 0.0 && !body.fixed;
        demand!(was.parent.is_none() || body.parent.is_some() || !trappable, "body {id} got out of metal");
        Ok(())
    }

    fn pairs_are_in_order(&self) -> Verdict {
        let (old, axes) = (self.old(), 0..self.after.dimensions);
        let recombine = self.rules.charges.recombine * (1.0 - 8.0 * self.epsilon());
        let notable =
            |body: &&Body| body.half != DVec3::ZERO || recombine > 0.0 && body.charge != 0.0 && !body.tracer;
        let notable: Vec<_> = old.iter().filter(notable).collect();
        for (index, a) in notable.iter().enumerate() {
            for b in &notable[..index] {
                let (offset, ids) = (a.position - b.position, [b.id, a.id]);
                let opposite = a.charge != 0.0 && a.charge == -b.charge;
                demand!(!opposite || offset.length() >= recombine, "{ids:?} should have recombined");
                if a.half != DVec3::ZERO && b.half != DVec3::ZERO {
                    let reach = a.half + b.half;
                    let slack = (a.position.abs().max(b.position.abs()) + reach) * (6.0 * self.epsilon());
                    let depth = reach - offset.abs() - slack;
                    demand!(axes.clone().any(|axis| depth[axis] <= 0.0), "solids {ids:?} overlap by {depth}");
                }
            }
        }
        Ok(())
    }

    fn mass_and_charge_are_kept(&self) -> Verdict {
        let (before, after) = (self.before.progress, self.after.progress);
        let is_kept = |amount: fn(&Body) -> f64| {
            let total = |bodies: &[Body]| bodies.iter().filter(|body| !body.tracer).map(amount).sum::<f64>();
            let size: f64 = self.before.bodies.iter().map(|body| amount(body).abs()).sum();
            (total(self.old()) - total(&self.before.bodies)).abs() <= size * self.rounding()
        };
        if after.escaped == before.escaped {
            demand!(is_kept(|body| body.charge), "the charge changed");
            demand!(after.recombined > before.recombined || is_kept(|body| body.mass), "the mass changed");
        }
        Ok(())
    }

    fn collisions_keep_momentum_and_gain_no_energy(&self) -> Verdict {
        let (before, after, rules) = (self.before.progress, self.after.progress, &self.rules);
        let alone = rules.conductors.is_empty() && self.before.bodies.iter().all(|body| !body.fixed);
        let skips = rules.forces.iter().any(|force| matches!(force, Force::Mutual(law) if law.every > 1));
        let is_forced = self.forces.iter().any(|&force| force != DVec3::ZERO) || !rules.forces.is_empty();
        // A step stretches the springs before they pull, and in a shearing box the move is no straight line.
        let shears = rules.boundary.is_some_and(|boundary| boundary.omega().is_some());
        // A body on an upper face feels its force at the lower one, since the step wraps it first.
        let on_face = |body: &Body| {
            rules.boundary.is_some_and(|space| {
                body.position.cmpeq(space.max).bitmask() & ((1 << self.before.dimensions) - 1) != 0
            })
        };
        if !alone
            || is_forced && self.before.bodies.iter().any(on_face)
            || skips
            || shears
            || rules.is_rough()
            || motes_core::boris::sources(rules).next().is_some()
            || rules.integrator != Integrator::Euler && is_forced
        {
            return Ok(());
        }
        let [mut momentum, mut gained] = [DVec3::ZERO; 2];
        let [mut size, mut energy, mut scale] = [0.0; 3];
        for (body, force) in self.before.bodies.iter().zip(self.forces).filter(|(body, _)| !body.tracer) {
            let kick = *force * (rules.dt / body.mass);
            let most = body.velocity.length() + kick.length();
            momentum += (body.velocity + kick) * body.mass;
            energy += (body.velocity + kick).length_squared() * body.mass;
            (size, scale) = (size + most * body.mass, scale + most * most * body.mass);
        }
        for body in self.old().iter().filter(|body| !body.tracer) {
            gained += body.velocity * body.mass;
            energy -= body.velocity.length_squared() * body.mass;
        }
        let curvy =
            if let Some(Collisions::Curvy(pucks)) = rules.collisions { Some(pucks.rules) } else { None };
        if curvy != Some(CurvyRules::Wezorek) {
            demand!(energy >= -4.0 * scale * self.rounding(), "energy grew by {:e}", -energy / scale);
        }
        let all_stay = (before.escaped, before.recombined) == (after.escaped, after.recombined);
        if all_stay && curvy.is_none() && rules.arena.is_none() {
            let flushed: f64 = self.before.bodies.iter().map(|body| 2.0 * f32::FLUSH * body.mass).sum();
            let error = momentum.distance(gained) - flushed;
            demand!(error <= size * self.rounding(), "the momentum changed by {:e}", error / size);
        }
        Ok(())
    }
}
