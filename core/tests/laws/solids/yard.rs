//! A world of solids that calls the sweep itself, so that it sees each impact whole.

use motes_core::glam::DVec3;
use motes_core::scalar::Full;
use motes_core::solids::{self, Impact, Mover, Pair, Workspace};
use motes_core::{Arena, Body, Collisions, Contact, Real, Record, Rules, Shape, Solids, Vector, motion};

use crate::world::rounded;

pub fn solid(position: [f64; 3], half: [f64; 3], velocity: [f64; 3]) -> Body {
    let mut body = Body::at(position.into());
    (body.half, body.velocity) = (half.into(), velocity.into());
    body
}

pub fn cube(position: [f64; 3], velocity: [f64; 3]) -> Body {
    solid(position, [0.5; 3], velocity)
}

pub fn fixed(mut body: Body) -> Body {
    body.fixed = true;
    body
}

pub fn weighing(mass: f64, mut body: Body) -> Body {
    body.mass = mass;
    body
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}

pub struct Yard<T = f32, const D: usize = 3> {
    pub bodies: Vec<Record<T, D>>,
    pub rules: Rules<'static>,
    pub weight: DVec3,
    pub contact: Option<Contact>,
    pub pair_capacity: usize,
    pub stalled: u64,
    pub impacts: Vec<Impact>,
}

impl<T: Real, const D: usize> Yard<T, D> {
    pub fn new(dt: f64, restitution: f64, bodies: &[Body]) -> Self {
        let (mut rules, mut settings) = (Rules::new(dt, &[]), Solids::DEFAULT);
        settings.restitution = restitution;
        rules.collisions = Some(Collisions::Solid(settings));
        let bodies = rounded(bodies);
        let pair_capacity = bodies.len() * bodies.len().min(64);
        Self { bodies, rules, weight: DVec3::ZERO, contact: None, pair_capacity, stalled: 0, impacts: vec![] }
    }

    pub fn falling(self) -> Self {
        Self { weight: DVec3::new(0.0, -10.0, 0.0), ..self }
    }

    pub fn within(mut self, reach: f64) -> Self {
        let max = DVec3::splat(reach);
        self.rules.arena = Some(Arena::new(Shape::Box { min: -max, max }));
        self
    }

    pub fn try_step(&mut self) -> Result<(), Full> {
        let (count, dt) = (self.bodies.len(), self.rules.dt);
        let mut order = vec![0; count];
        let mut sums: Vec<_> =
            self.bodies.iter().map(|body| Vector::parameter(self.weight) * body.mass).collect();
        if let Some(contact) = &self.contact {
            solids::add_grain_forces(
                contact,
                &self.bodies,
                &mut sums,
                &mut order,
                &mut vec![Vector::ZERO; count],
            )?;
        }
        let before: Vec<_> = self.bodies.iter().map(|body| body.velocity).collect();
        for (body, sum) in self.bodies.iter_mut().zip(sums) {
            body.velocity = motion::kick(body.velocity, sum, body.mobility(), dt);
        }
        let (movers, pairs) = (&mut vec![Mover::EMPTY; count], &mut vec![Pair::EMPTY; self.pair_capacity]);
        let workspace = &mut Workspace { movers, order: &mut order, pairs };
        let observe = &mut |impact| self.impacts.push(impact);
        self.stalled += solids::sweep(&mut self.bodies, &before, &self.rules, workspace, Some(observe))?;
        for body in self.bodies.iter_mut().filter(|body| !solids::is_solid(body)) {
            body.position = motion::drift(body.position, body.velocity, dt);
        }
        Ok(())
    }

    /// Checks after each step that nothing overlaps.
    #[track_caller]
    pub fn run(&mut self, steps: usize) -> &mut Self {
        for step in 0..steps {
            self.try_step().unwrap();
            assert_eq!(self.overlaps(), [], "in step {step}");
        }
        self
    }

    pub fn overlaps(&self) -> Vec<(u32, u32)> {
        let mut found = vec![];
        solids::overlaps(&self.bodies, &mut vec![0; self.bodies.len()], |a, b| found.push((a, b))).unwrap();
        found.sort_unstable();
        found
    }

    pub fn body(&self, id: usize) -> Body {
        Body::from(&self.bodies[id])
    }

    pub fn momentum(&self) -> DVec3 {
        self.bodies.iter().map(Body::from).map(|body| body.velocity * body.mass).sum()
    }

    pub fn energy(&self) -> f64 {
        self.bodies.iter().map(Body::from).map(|body| 0.5 * body.mass * body.velocity.length_squared()).sum()
    }

    /// Checks a body's position and velocity along x.
    #[track_caller]
    pub fn assert_x(&self, id: usize, x: f64, vx: f64) {
        assert_near(self.body(id).position.x, x, 1e-4 + 1e-6 * x.abs());
        assert_near(self.body(id).velocity.x, vx, 1e-4 + 1e-6 * vx.abs());
    }
}
