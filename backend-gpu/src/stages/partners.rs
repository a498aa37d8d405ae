//! The broadphase: each body's partners in ascending order, for any stage that needs them.
//!
//! A spatial hash gives each body a sorted list. A body with too many partners for one looks through all
//! bodies instead, as does every body of a small world. So no crowd can overflow a buffer.

use std::convert::Infallible;

use motes_core::backend::Broadphase;
use motes_core::scalar::Reach;
use motes_core::space::{Geometry, Space};
use motes_core::{Contact, Number};

use super::{Counts, boundary, scan};
use crate::fusion::Access;
use crate::law::{Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// Up to this many bodies, trying all pairs costs less than the hash's dispatches.
const ALL_PAIRS_UP_TO: u32 = 320;
/// The longest list that one thread sorts.
const LONGEST_LIST: u32 = 1024;
const LINK_BYTES: u64 = 8;
/// Widens a search to cover the rounding of [`Contact::touches`].
const MARGIN: f64 = 1.0 + 1.0 / 1024.0;
/// Farther cells merge into the outermost, which keeps differences of coordinates inside `i32`.
const OUTERMOST: f64 = (1 << 29) as f64;

/// Records the search for partners, and the kernels that visit them.
pub struct Partners<'a, const D: usize> {
    plan: &'a mut Plan,
    reach: Reach<f32>,
}

impl<'a, const D: usize> Partners<'a, D> {
    /// Finds the bodies that touch, and adds `partners.wgsl` to a shader that is to visit them.
    pub fn find(plan: &'a mut Plan, reach: Reach<f32>, shader: &mut Shader) -> Self {
        let counts = Counts { fewest: 0, most: plan.most };
        let mut partners = Self { plan, reach };
        let Ok(()) = partners.rebuild(&counts);
        let Ok(()) = partners.propose(&counts, shader);
        partners
    }

    /// See [`visit`].
    pub fn visit(&mut self, shader: &mut Shader, stage: &'static str, entry: &'static str) {
        visit(self.plan, shader, stage, entry);
    }

    fn has_lists(&self) -> bool {
        self.plan.most > ALL_PAIRS_UP_TO
    }

    fn bucket_bits(&self) -> u32 {
        (2 * self.plan.most).next_power_of_two().ilog2()
    }

    fn declare(&self, shader: &mut Shader) {
        shader.include(include_str!("partners.wgsl")).word("has_lists", self.has_lists().into());
        shader.law("body_reach", |radius: Float| match self.reach {
            Reach::Radius => radius,
            Reach::Same(reach) => Float::parameter(reach.into()),
        });
        let space = boundary::declare::<D>(self.plan, shader);
        shader.law(
            "touches",
            |slide: Float, at: Vector<D>, reach: Float, other: Vector<D>, other_reach: Float| {
                Contact::touches(space(slide).offset(at, other), reach + other_reach)
            },
        );
    }

    fn hash_shader(&self) -> Shader {
        let mut shader = Shader::new::<D>(include_str!("hash.wgsl"));
        self.declare(&mut shader);
        shader.word("most_listed", (self.plan.limits.buffer / LINK_BYTES) as u32);
        // Past this length, sorting a list is more work than looking through all bodies.
        shader.word("longest_list", LONGEST_LIST.min(self.plan.most / 16));
        shader.word("bucket_bits", self.bucket_bits()).bind("bucket_starts", "buckets");
        shader.law("grid_cell", cell::<D>);
        let span = |position: Vector<D>, reach: Float, largest: Float| {
            let reach = motes_core::Vector([(reach + largest) * Float::constant(MARGIN); D]);
            [cell(position - reach, largest), cell(position + reach, largest)]
        };
        shader.law("grid_span", span);
        if let Some(boundary) = &self.plan.boundary {
            let wraps = (0..).zip(boundary.wraps(D)).map(|(axis, wraps)| u32::from(wraps) << axis).sum();
            shader.include(include_str!("copies.wgsl")).word("wrapped_axes", wraps);
            shader.law(
                "copy_is_near",
                |slide: Float, steps: Vector<D>, position: Vector<D>, reach: Float, largest: Float| {
                    let space = Space::new(boundary, slide);
                    space.is_reached_from(
                        position + space.shift(steps),
                        (reach + largest) * Float::constant(MARGIN),
                    )
                },
            );
            shader.law(
                "copy_span",
                |slide: Float, steps: Vector<D>, position: Vector<D>, reach: Float, largest: Float| {
                    let space = Space::new(boundary, slide);
                    span(position + space.shift(steps), reach + space.slack(), largest)
                },
            );
        }
        shader
    }
}

/// Runs a kernel with a thread for each body, as often as it takes to visit all `candidates`.
pub fn visit(plan: &mut Plan, shader: &mut Shader, stage: &'static str, entry: &'static str) {
    let iterations = plan.iterations(LONGEST_LIST.min(plan.most));
    plan.stage = stage;
    plan.dispatch(
        shader.word("partner_iterations", iterations),
        entry,
        plan.most,
        iterations,
        Access::ReadsBodies,
    );
}

/// The cell on a level with this greatest reach. It never falls as a coordinate rises, so rounding cannot
/// hide a pair.
fn cell<const D: usize>(position: Vector<D>, largest: Float) -> Vector<D> {
    let scaled = position * (largest * Float::constant(2.0 * MARGIN * MARGIN)).inverse();
    Vector::from_fn(|axis| {
        scaled[axis].smaller(Float::constant(OUTERMOST)).larger(Float::constant(-OUTERMOST)).floor()
    })
}

impl<const D: usize> Broadphase for Partners<'_, D> {
    type Bodies = Counts;
    /// The shader of the stage that uses the pairs. They stay on the device.
    type Pairs<'p> = Shader;
    type Error = Infallible;

    fn rebuild(&mut self, &Counts { most, .. }: &Counts) -> Result<(), Infallible> {
        self.plan.reserve("lists", 2 + most, 8);
        self.plan.reserve("partner_lists", 1, 4);
        if self.has_lists() {
            let (shader, buckets) = (self.hash_shader(), (1 << self.bucket_bits()) + 1);
            let plan = &mut *self.plan;
            plan.stage = "hash";
            plan.reserve("grid", 256, 4);
            plan.reserve("ranks", most, 4);
            plan.reserve("entries", most, 32);
            plan.dispatch(&shader, "clear_grid", buckets, 2, Access::OwnItems);
            plan.run(&shader, "survey_levels", most);
            plan.run(&shader, "count_buckets", most);
            scan::exclusive(plan, "buckets", buckets);
            plan.run(&shader, "scatter_entries", most);
        }
        Ok(())
    }

    fn propose(&mut self, &Counts { most, .. }: &Counts, pairs: &mut Shader) -> Result<(), Infallible> {
        self.declare(pairs);
        if self.has_lists() {
            let mut shader = self.hash_shader();
            let plan = &mut *self.plan;
            plan.stage = "pairs";
            let listed = plan.budget(&mut shader, "listed_partners", 4 * most);
            let listed = listed.min((plan.limits.buffer / LINK_BYTES) as u32);
            plan.reserve("links", listed, LINK_BYTES);
            plan.reserve("partner_lists", listed, 4);
            let search = plan.budget(&mut shader, "search_length", 128).min(plan.limits.iterations);
            shader.word("search_iterations", search).word("longest_search", plan.limits.iterations);
            plan.run_long(&shader, "search", most, 2 * search);
            let length = plan.budget(&mut shader, "list_length", 16).min(LONGEST_LIST);
            plan.dispatch(&shader, "list_partners", most, 2 * length * length.ilog2(), Access::OwnItems);
        }
        Ok(())
    }
}
