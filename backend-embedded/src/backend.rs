//! A [`World`] as the other backends' reference.

use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::scalar::{self, FeatureSet, Pyramid};
use motes_core::space::{Open, Space};
use motes_core::{Backend, Body, ContactSpring, CustomForces, Event, Fault, Mutual, Progress, Real, Rules};

use crate::{Features, Lack, Storage, World};

impl<T: Real, const D: usize, S: Storage<T, D>> Backend for World<T, D, S> {
    type Error = Lack;

    fn device(&self) -> &str {
        "scalar, fixed capacity"
    }

    fn supports(&self) -> Features {
        S::Features::FEATURES.in_precision(T::PRECISION)
    }

    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Lack> {
        bodies.iter().try_for_each(|body| Lack::check::<S::Features>(Features::of_body(body)))?;
        self.make_room(bodies.len())?;
        bodies.iter().enumerate().for_each(|(index, body)| self.write_at(index, body));
        self.progress = progress;
        self.restore_springs(&[])
    }

    fn load_springs(&mut self, springs: &[ContactSpring]) -> Result<(), Lack> {
        self.restore_springs(springs)
    }

    fn read_springs(&mut self, visit: &mut dyn FnMut(&ContactSpring)) -> Result<(), Lack> {
        self.springs().for_each(|spring| visit(&spring));
        Ok(())
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Lack> {
        Lack::check::<S::Features>(Features::of_body(body))?;
        Ok(self.index_of(body.id).map(|index| self.write_at(index, body)).is_some())
    }

    fn read_one(&mut self, id: u32) -> Result<Option<Body>, Lack> {
        Ok(self.body(id))
    }

    fn append_in_place(&mut self, bodies: &[Body]) -> Result<bool, Lack> {
        bodies.iter().try_for_each(|body| Lack::check::<S::Features>(Features::of_body(body)))?;
        let first = self.bodies().len();
        self.make_room(first + bodies.len())?;
        (first..).zip(bodies).for_each(|(index, body)| self.write_at(index, body));
        self.progress.next_id += bodies.len() as u32;
        Ok(true)
    }

    fn remove_in_place(&mut self, id: u32) -> Result<bool, Lack> {
        Ok(self.remove(id).is_some())
    }

    fn step(&mut self, rules: &Rules<'_>, custom: &impl CustomForces, count: u64) -> Result<(), Fault<Lack>> {
        self.advance(rules, custom, count)
    }

    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Lack>> {
        self.advance_logged(rules, custom, count, Some(log))
    }

    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Lack> {
        let (bodies, rows, mut scratch) = self.storage.all_parts();
        scalar::net_forces_with::<S::Features, T, D>(
            self.progress.step,
            (bodies, (Self::LAYOUT, rows)),
            &mut scratch,
            rules,
            custom,
        )?
        .iter()
        .for_each(|&force| visit(force.into()));
        Ok(())
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn body_count(&self) -> usize {
        self.bodies().len()
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Lack> {
        (0..self.bodies().len()).for_each(|index| visit(&self.read_at(index)));
        Ok(())
    }

    fn inspect_pyramid(
        &mut self,
        force: &Mutual,
        order: &mut dyn FnMut(u32),
        cell: &mut dyn FnMut(&CellReport),
    ) -> Result<(), Lack> {
        let (bodies, scratch) = self.storage.parts();
        Pyramid::build(force, bodies, scratch.order, scratch.nodes)?.inspect(order, cell);
        Ok(())
    }

    fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Lack> {
        self.visit_touching(Open, visit)
    }

    fn inspect_pairs_under(
        &mut self,
        rules: &Rules<'_>,
        visit: &mut dyn FnMut(u32, u32),
    ) -> Result<(), Lack> {
        self.visit_touching(Space::at(rules, self.progress.step as f64 * rules.dt), visit)
    }
}
