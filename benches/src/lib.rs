//! The workloads that the benchmarks share, and the accuracy of the tree solvers on them.

use std::f64::consts::{PI, TAU};

use motes_core::glam::DVec3;
use motes_core::{
    Attractor, Backend, Body, Collisions, Contact, Curvy, CurvyRules, Force, Grade, Mutual, Plummer,
    Progress, Rules, Softening, SofteningLaw, Solver,
};

/// Bodies and the forces on them.
#[derive(Clone, Debug)]
pub struct Workload {
    /// 2 or 3.
    pub dimensions: usize,
    /// The length of a step.
    pub dt: f64,
    /// In the order that they add up.
    pub forces: Vec<Force>,
    /// What bodies do when they meet.
    pub collisions: Option<Collisions>,
    /// In id order.
    pub bodies: Vec<Body>,
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (((z ^ (z >> 31)) >> 11) as f64 + 0.5) / (1u64 << 53) as f64
    }

    fn heading(&mut self) -> DVec3 {
        let (y, x) = (TAU * self.uniform()).sin_cos();
        DVec3::new(x, y, 0.0)
    }

    /// Of scale 1, cut at r = 10.
    fn in_plummer_sphere(&mut self) -> DVec3 {
        let inside = self.uniform() * (100.0f64 / 101.0).powf(1.5);
        let z = 2.0 * self.uniform() - 1.0;
        (self.heading() * (1.0 - z * z).sqrt() + DVec3::Z * z) / (inside.powf(-2.0 / 3.0) - 1.0).sqrt()
    }

    fn gaussian_in_plane(&mut self, sigma: f64) -> DVec3 {
        self.heading() * sigma * (-2.0 * self.uniform().ln()).sqrt()
    }
}

fn gravity(softening: f64) -> Force {
    let mut gravity = Mutual::gravity(1.0);
    gravity.softening = Softening::Plummer(Plummer::new(softening));
    Force::Mutual(gravity)
}

impl Workload {
    fn new(
        dimensions: usize,
        count: usize,
        force: Force,
        mut make: impl FnMut(&mut Random, &mut Body),
    ) -> Self {
        let mut random = Random(1);
        let body = |id| {
            let mut body = Body::default();
            body.id = id;
            make(&mut random, &mut body);
            body
        };
        Self {
            dimensions,
            dt: 0.002,
            forces: vec![force],
            collisions: None,
            bodies: (0..count as u32).map(body).collect(),
        }
    }

    /// A workload by the name that the benchmarks give it.
    pub fn named(name: &str, count: usize) -> Option<Self> {
        Some(match name {
            "ring" => Self::ring(count),
            "sphere" => Self::sphere(count),
            "clumps" => Self::clumps(count),
            "dust-ring" => Self::dust_ring(count),
            "discs" => Self::discs(count),
            "pucks" => Self::pucks(count),
            _ => match name.split_once('-')? {
                ("direct", rest) => Self::named(rest, count)?.solved_by(Solver::Direct),
                ("multipole", rest) => Self::named(rest, count)?.solved_by(Solver::Multipole),
                (base, "3d") => Self { dimensions: 3, ..Self::named(base, count)? },
                (base, "wide") => Self::named(base, count)?.with_wide_masses(),
                (base, "remote") => Self::named(base, count)?
                    .with_wide_masses()
                    .moved(DVec3::new(600.0, -800.0, 0.0))
                    .with_stray(DVec3::X),
                (base, "mixed") => Self::named(base, count)?.with_mixed_masses(),
                (base, "stray") => Self::named(base, count)?.with_stray(DVec3::new(-0.6, 0.8, 0.0)),
                (base, "plasma") => Self::named(base, count)?.into_plasma(),
                _ => return None,
            },
        })
    }

    /// A flat ring under its own gravity, uniform for 0.55 < r < 0.85, of mass 0.12.
    fn ring(count: usize) -> Self {
        Self::new(2, count, gravity(0.004), |random, body| {
            body.position = random.heading() * (0.55 * 0.55 + 0.42 * random.uniform()).sqrt();
            body.mass = 0.12 / count as f64;
        })
    }

    /// A Plummer sphere of scale 1 and mass 1, cut at r = 10.
    fn sphere(count: usize) -> Self {
        Self::new(3, count, gravity(0.01), |random, body| {
            body.position = random.in_plummer_sphere();
            body.mass = 1.0 / count as f64;
        })
    }

    /// Plummer spheres of 20 to 10,000 bodies and of scale 0.001 to 0.1, both even in the logarithm, placed like the
    /// bodies of one.
    fn clumps(count: usize) -> Self {
        let (mut left, mut center, mut scale) = (0, DVec3::ZERO, 0.0);
        Self::new(3, count, gravity(1e-4), |random, body| {
            if left == 0 {
                left = (20.0 * 500f64.powf(random.uniform())) as usize;
                scale = 0.001 * 100f64.powf(random.uniform());
                center = random.in_plummer_sphere();
            }
            left -= 1;
            body.position = center + random.in_plummer_sphere() * scale;
            body.mass = 1.0 / count as f64;
        })
    }

    /// The ring in orbit round a star, with contacts between grains that cover 0.3 of it.
    fn dust_ring(count: usize) -> Self {
        let (mut ring, mut random) = (Self::ring(count), Random(2));
        for body in &mut ring.bodies {
            let orbit = DVec3::Z.cross(body.position) * (0.066 / body.position.length().powi(3)).sqrt();
            body.velocity = orbit + random.gaussian_in_plane(0.015);
            body.radius = (0.3 * 0.42 / count as f64).sqrt();
        }
        ring.forces.push(Force::Attractor(Attractor::new(DVec3::ZERO, 0.066)));
        ring.forces.push(Force::Contact(Contact::new(5000.0, 30.0)));
        ring
    }

    /// A gas of discs of diameter 1 with contacts alone, on a lattice that covers 0.6 of a square.
    fn discs(count: usize) -> Self {
        let (side, spacing) = ((count as f64).sqrt().ceil() as u32, (PI / 4.0 / 0.6).sqrt());
        let contact = Force::Contact(Contact::new(1e4, 0.0).with_restitution(0.9));
        let discs = Self::new(2, count, contact, |random, body| {
            body.position = DVec3::new((body.id % side).into(), (body.id / side).into(), 0.0) * spacing;
            body.velocity = random.gaussian_in_plane(1.0);
            body.radius = 0.5;
        });
        Self { dt: 0.001, ..discs }
    }

    /// The discs as curvy pucks, on circles of about ten diameters.
    fn pucks(count: usize) -> Self {
        let (mut pucks, mut random) = (Self::discs(count), Random(3));
        pucks.bodies.iter_mut().for_each(|body| body.turn = random.gaussian_in_plane(0.15).x);
        Self {
            forces: Vec::new(),
            collisions: Some(Collisions::Curvy(Curvy::new(CurvyRules::Conserving))),
            ..pucks
        }
    }

    /// The same bodies with charges of alternating sign, under Coulomb's law in place of gravity.
    fn into_plasma(mut self) -> Self {
        let softening = self.mutual().softening;
        *self.mutual() = Mutual::coulomb(1.0);
        self.mutual().softening = softening;
        self.bodies
            .iter_mut()
            .for_each(|body| body.charge = if body.id % 2 == 0 { body.mass } else { -body.mass });
        self
    }

    /// The same with each mass scaled by 0.5 to 1.5.
    fn with_mixed_masses(mut self) -> Self {
        let mut random = Random(4);
        self.bodies.iter_mut().for_each(|body| body.mass *= 0.5 + random.uniform());
        self
    }

    /// The same with masses over five orders of magnitude, as much in each.
    fn with_wide_masses(mut self) -> Self {
        let mut random = Random(5);
        self.bodies.iter_mut().for_each(|body| body.mass *= 0.1 / random.uniform().max(1e-5));
        self
    }

    fn moved(mut self, offset: DVec3) -> Self {
        self.bodies.iter_mut().for_each(|body| body.position += offset);
        self
    }

    /// The same with one more body, a million widths away along `direction`.
    fn with_stray(mut self, direction: DVec3) -> Self {
        let width = 2.0 * self.bodies.iter().map(|body| body.position.length()).fold(0.0, f64::max);
        let mut stray = self.bodies[0];
        (stray.id, stray.position) = (self.bodies.len() as u32, direction * 1e6 * width);
        self.bodies.push(stray);
        self
    }

    /// The same with this solver.
    fn solved_by(mut self, solver: Solver) -> Self {
        self.mutual().solver = solver;
        self
    }

    /// The first force, which must be mutual.
    pub fn mutual(&mut self) -> &mut Mutual {
        let Force::Mutual(mutual) = &mut self.forces[0] else { panic!("the first force is not mutual") };
        mutual
    }

    /// Its rules.
    pub fn rules(&self) -> Rules<'_> {
        let mut rules = Rules::new(self.dt, &self.forces);
        rules.collisions = self.collisions;
        rules
    }

    /// Puts step 0 on a backend.
    pub fn load(&self, backend: &mut impl Backend) {
        backend.load(Progress::start(self.bodies.len() as u32), &self.bodies).expect("the workload fits");
    }

    /// The median and the 99th percentile of the relative error of the only force, which must be mutual, against
    /// an `f64` direct sum at 1,000 bodies.
    pub fn errors(&self, backend: &mut impl Backend) -> [f64; 2] {
        let [Force::Mutual(mutual)] = self.forces[..] else { panic!("there is not just one mutual force") };
        let (mut forces, mut bodies) = (Vec::new(), Vec::new());
        self.load(backend);
        backend.forces(&self.rules(), &(), &mut |force| forces.push(force)).expect("the forces are summed");
        backend
            .read(&mut |body| bodies.push((body.position, mutual.amount(body.mass, body.charge))))
            .expect("it reads");
        let error = |index: usize| {
            let (target, amount) = bodies[index];
            let pull = |&(source, amount): &(DVec3, f64)| {
                (source - target)
                    * mutual.softening.pull(
                        source.distance_squared(target),
                        mutual.weight(amount),
                        Grade::Full,
                    )
            };
            let exact = bodies.iter().map(pull).sum::<DVec3>() * amount;
            forces[index].distance(exact) / exact.length()
        };
        let mut errors: Vec<f64> = (0..1000).map(|sample| error(sample * (bodies.len() - 1) / 999)).collect();
        errors.sort_by(f64::total_cmp);
        [errors[500], errors[990]]
    }
}
