//! A world of one precision and dimension, with the caches of its stages.

use motes_core::backend::Broadphase;
use motes_core::charges::Metal;
use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::space::Space;
use motes_core::{
    Body, ContactSpring, Event, Fault, Features, Integrator, Mutual, Precision, Progress, Rules, step,
};

use crate::Error;
use crate::bodies::{BLOCK, Block, Bodies, Column};
use crate::custom::Custom;
use crate::far::FarField;
use crate::few;
use crate::granular::Granular;
use crate::lanes::{self, Scalar};
use crate::near::Neighbours;
use crate::orbit::Orbits;
use crate::solid_bodies::SolidBodies;
use crate::stages::Step;
use crate::sums::{Sums, Terms};
use crate::tracers::in_id_order;
use crate::workers::Workers;

#[derive(Debug)]
pub(crate) struct Engine<T: Scalar, const D: usize> {
    /// Tells its own saved states from those of others.
    pub serial: u64,
    pub progress: Progress,
    /// All but the tracers.
    pub bodies: Bodies<T, D>,
    pub tracers: Bodies<T, D>,
    pub orbits: Orbits<T, D>,
    pub workers: Workers,
    pub far: FarField<T, D>,
    pub near: Neighbours<T, D>,
    /// It has the springs, which are state.
    pub granular: Granular<T, D>,
    pub terms: Terms<T, D>,
    /// The neighbours within the distance of recombination.
    pub close_charges: Neighbours<T, D>,
    /// For merging and recombination, one for each body.
    pub links: Vec<u32>,
    pub metals: Vec<Metal<T, D>>,
    pub solids: SolidBodies<T, D>,
    /// Collects events while someone wants them.
    pub events: Option<Vec<Event>>,
}

impl<T: Scalar, const D: usize> Engine<T, D> {
    pub fn new(workers: Workers) -> Self {
        Self {
            serial: crate::saved::serial(),
            progress: Progress::default(),
            bodies: Bodies::default(),
            tracers: Bodies::tracers(),
            orbits: Orbits::default(),
            workers,
            far: FarField::default(),
            near: Neighbours::new(workers),
            granular: Granular::default(),
            terms: Terms::default(),
            close_charges: Neighbours::new(workers),
            links: Vec::new(),
            metals: Vec::new(),
            solids: SolidBodies::default(),
            events: None,
        }
    }

    pub fn use_workers(&mut self, workers: Workers) {
        self.workers = workers;
        self.near.workers = workers;
        self.close_charges.workers = workers;
    }

    pub fn load(&mut self, progress: Progress, bodies: &[Body]) {
        self.progress = progress;
        self.granular.forget();
        self.replace_bodies(bodies);
    }

    fn replace_bodies(&mut self, bodies: &[Body]) {
        self.bodies.clear();
        self.tracers.clear();
        let tracers = bodies.iter().filter(|body| body.tracer).count();
        self.bodies.reserve(bodies.len() - tracers);
        self.tracers.reserve(tracers);
        bodies.iter().for_each(|body| self.home_of(body).push(body));
    }

    fn home_of(&mut self, body: &Body) -> &mut Bodies<T, D> {
        if body.tracer { &mut self.tracers } else { &mut self.bodies }
    }

    pub fn count(&self) -> usize {
        self.bodies.len() + self.tracers.len()
    }

    pub fn edit(&mut self, body: &Body) -> bool {
        let home = self.home_of(body);
        if let Some(index) = home.index_of(body.id) {
            home.edit(index, body);
        } else if self.bodies.index_of(body.id).or(self.tracers.index_of(body.id)).is_some() {
            let mut all = Vec::with_capacity(self.count());
            self.read(&mut |old| all.push(if old.id == body.id { *body } else { *old }));
            self.replace_bodies(&all);
        } else {
            return false;
        }
        true
    }

    pub fn read_one(&self, id: u32) -> Option<Body> {
        [&self.bodies, &self.tracers].into_iter().find_map(|home| Some(home.read(home.index_of(id)?)))
    }

    pub fn append(&mut self, bodies: &[Body]) {
        bodies.iter().for_each(|body| self.home_of(body).push(body));
        self.progress.next_id += bodies.len() as u32;
    }

    /// Its springs stay until the next step, but are never read.
    pub fn remove(&mut self, id: u32) -> bool {
        let remove =
            |home: &mut Bodies<T, D>| home.index_of(id).map(|index| home.remove_each(&[index])).is_some();
        remove(&mut self.bodies) || remove(&mut self.tracers)
    }

    pub fn read(&self, visit: &mut dyn FnMut(&Body)) {
        in_id_order(&self.bodies, &self.tracers, |home, index| visit(&home.read(index)));
    }

    pub fn read_motion(&self, velocity: bool, rows: &mut [f64]) {
        let (rows, _) = rows.as_chunks_mut::<D>();
        let row = |block: &Block<T, D>, at: usize| {
            let columns = if velocity { &block.velocity } else { &block.position };
            std::array::from_fn(|axis| columns[axis].0[at].to_f64())
        };
        if self.tracers.len() == 0 {
            for (block, rows) in self.bodies.blocks.iter().zip(rows.chunks_mut(BLOCK)) {
                rows.iter_mut().zip(0..BLOCK).for_each(|(slot, at)| *slot = row(block, at));
            }
        } else {
            let mut rows = rows.iter_mut();
            in_id_order(&self.bodies, &self.tracers, |home, index| {
                rows.next()
                    .into_iter()
                    .for_each(|slot| *slot = row(&home.blocks[index / BLOCK], index % BLOCK));
            });
        }
    }

    pub fn read_springs(&self, visit: &mut dyn FnMut(&ContactSpring)) {
        self.granular.read_between([&self.bodies, &self.tracers], visit);
    }

    pub fn steps(
        &mut self,
        rules: &Rules<'_>,
        custom: &dyn Custom<T, D>,
        count: u64,
    ) -> Result<(), Fault<Error>> {
        if T::PRECISION == Precision::F32 && rules.integrator == Integrator::Radau {
            return Err(Error::RadauInF32.into());
        }
        if rules.is_rough() {
            self.bodies.make_room_for(Features::SPIN);
        } else if count > 0 && self.granular.remembers() {
            self.granular.forget();
        }
        if let Some(gravity) = few::only_force(self, rules).filter(|_| custom.is_empty()) {
            return few::steps(self, rules, gravity, count);
        }
        for _ in 0..count {
            let number = self.progress.step + 1;
            step::step(&mut Step { engine: self, rules, custom, number }, rules)?;
            self.progress.step = number;
        }
        Ok(())
    }

    /// Sums of zero for forces that see this time, and the bodies that they are for.
    pub fn sums<'a>(
        &'a mut self,
        custom: &'a dyn Custom<T, D>,
        time: f64,
    ) -> (Sums<'a, T, D>, &'a mut Bodies<T, D>) {
        let Self { workers, bodies, tracers, far, near, granular, terms, solids, .. } = self;
        (Sums::new(*workers, terms, far, (near, granular), solids, tracers, (custom, time)), bodies)
    }

    /// Sums the forces where the bodies are now, and leaves them for [`Self::visit_forces`].
    pub fn sum_forces(&mut self, rules: &Rules<'_>, custom: &dyn Custom<T, D>) -> Result<(), Error> {
        let (mut sums, bodies) = self.sums(custom, self.progress.step as f64 * rules.dt);
        step::add_forces(&mut sums, bodies, rules, None)?;
        sums.add_custom_pairs(bodies, rules)
    }

    pub fn visit_forces(&self, rules: &Rules<'_>, custom: &dyn Custom<T, D>, visit: &mut dyn FnMut(DVec3)) {
        let time = self.progress.step as f64 * rules.dt;
        let mut sums = [[Column::ZERO; D]; 2];
        in_id_order(&self.bodies, &self.tracers, |home, index| {
            let sums = &mut sums[usize::from(home.are_tracers)];
            if index % BLOCK == 0 {
                let block = &home.blocks[index / BLOCK];
                *sums = self.terms.sum(
                    self.workers.unit,
                    (block, home.are_tracers, home.pushes()),
                    &self.granular,
                    custom,
                    time,
                );
            }
            visit(lanes::load::<T, D>(sums, index % BLOCK).into());
        });
    }

    pub fn inspect_pyramid(
        &mut self,
        force: &Mutual,
        order: &mut dyn FnMut(u32),
        cell: &mut dyn FnMut(&CellReport),
    ) {
        if self.bodies.len() > 0 {
            self.far.inspect(self.workers, &self.bodies, force, order, cell);
        }
    }

    pub fn inspect_pairs(
        &mut self,
        rules: Option<&Rules<'_>>,
        visit: &mut dyn FnMut(u32, u32),
    ) -> Result<(), Error> {
        let Self { bodies, near, progress, .. } = self;
        near.enter(rules.and_then(|rules| Space::at(rules, progress.step as f64 * rules.dt)));
        near.rebuild(bodies)?;
        near.propose(bodies, &mut |index, partner| {
            if index < partner {
                visit(bodies.id(index), bodies.id(partner));
            }
        })
    }
}
