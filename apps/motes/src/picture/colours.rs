//! The colour of each body.

use super::Colouring;
use super::camera::Camera;
use super::canvas::{Colour, Raster, rgb};
use crate::glam::{DVec2, DVec3};
use crate::{Body, Rules, State, measure};

pub(super) const POSITIVE: Colour = rgb(0xFF_6B_4F);
pub(super) const NEGATIVE: Colour = rgb(0x45_A5_FF);
const NEUTRAL: Colour = rgb(0x7C_86_9C);
const RAMP: [Colour; 6] =
    [rgb(0x3F_5E_F0), rgb(0x58_A8_FF), rgb(0xB4_8C_FF), rgb(0xFF_7E_9A), rgb(0xFF_B0_4A), rgb(0xFF_EE_A8)];
pub(super) const DISTINCT: [Colour; 8] = [
    rgb(0x58_A8_FF),
    rgb(0xFF_B0_4A),
    rgb(0x5F_DD_9A),
    rgb(0xFF_70_8A),
    rgb(0xB4_8C_FF),
    rgb(0xF4_E8_6A),
    rgb(0x4F_E0_E6),
    rgb(0xF2_8F_E4),
];

fn ramp(share: f64) -> Colour {
    let along = if share > 0.0 { share.min(1.0) as f32 * (RAMP.len() - 1) as f32 } else { 0.0 };
    let below = (along as usize).min(RAMP.len() - 2);
    RAMP[below].lerp(RAMP[below + 1], along - below as f32)
}

/// The value that this share of the values lie below, or zero if there are none.
pub(super) fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f64 * share).round() as usize, f64::total_cmp).1
}

/// How many bodies there are to a pixel, smoothed over a few neighbours.
pub(super) struct Crowding {
    counts: Raster<f32>,
    cell: f64,
    /// What a body in one of the thinner parts has round it.
    pub usual: f64,
}

impl Crowding {
    pub fn new(state: &State, camera: &Camera) -> Self {
        let spacing = (camera.size().element_product() / state.bodies.len().max(1) as f64).sqrt();
        let radius = quantile(state.bodies.iter().map(|body| body.radius).collect(), 0.5) * camera.scale;
        let cell = (0.6 * spacing).max(1.5 * radius).max(1.5).min(camera.size().max_element());
        let mut counts = Raster::new(camera.size() / cell, 0.0);
        let places = || state.bodies.iter().map(|body| camera.pixel(body.position));
        places().for_each(|at| counts.deposit(at / cell, 1.0));
        let mut crowding = Self { counts: counts.blurred(2), cell, usual: 0.0 };
        let seen = places().filter(|&at| crowding.counts.holds(at / cell)).map(|at| crowding.at(at));
        // Once nearly all are in clumps, the thinner parts are the space between those.
        crowding.usual = quantile(seen.collect(), 0.15).clamp(1e-12, (1.5 / (spacing * spacing)).max(1e-12));
        crowding
    }

    fn at(&self, pixel: DVec2) -> f64 {
        f64::from(self.counts.sample(pixel / self.cell)) / (self.cell * self.cell)
    }
}

pub(super) fn of_bodies(
    state: &State,
    rules: &Rules<'_>,
    camera: &Camera,
    colouring: Colouring,
    crowding: &Crowding,
) -> Vec<Colour> {
    let wall =
        |body: &Body| body.fixed && body.half.x > 0.0 && body.velocity == DVec3::ZERO && body.charge == 0.0;
    let each = |colour: &dyn Fn(&Body) -> Colour| {
        state.bodies.iter().map(|body| if wall(body) { NEUTRAL } else { colour(body) }).collect()
    };
    let spread = |value: &dyn Fn(&Body) -> f64, top: f64| {
        let [low, high] = [0.01, top].map(|share| quantile(state.bodies.iter().map(value).collect(), share));
        each(&|body| ramp(if high > low { (value(body) - low) / (high - low) } else { 0.2 }))
    };
    let sign =
        |body: &Body| (body.charge != 0.0).then_some(if body.charge > 0.0 { POSITIVE } else { NEGATIVE });
    match colouring {
        Colouring::Density => each(&|body| {
            let doublings = || libm::log2(crowding.at(camera.pixel(body.position)) / crowding.usual);
            let pusher = (body.fixed && body.half.x > 0.0).then_some(RAMP[4]);
            sign(body).or(pusher).unwrap_or_else(|| ramp(0.12 + 0.17 * doublings()))
        }),
        Colouring::Speed => spread(&|body| body.velocity.length(), 0.99),
        Colouring::Mass => spread(&|body| libm::log(body.mass), 1.0),
        Colouring::Charge => each(&|body| sign(body).unwrap_or(NEUTRAL)),
        Colouring::Spin => {
            let turning = |body: &Body| body.spin + body.turn * DVec3::Z;
            let fast = quantile(state.bodies.iter().map(|body| turning(body).length()).collect(), 0.95);
            each(&|body| {
                let sense = if turning(body).dot(camera.axes[2]) > 0.0 { POSITIVE } else { NEGATIVE };
                (0.6 * NEUTRAL).lerp(
                    sense,
                    (turning(body).length() / fast.max(f64::MIN_POSITIVE)).min(1.0).sqrt() as f32,
                )
            })
        }
        Colouring::Kind => {
            state.bodies.iter().map(|body| DISTINCT[usize::from(body.kind) % DISTINCT.len()]).collect()
        }
        Colouring::Clump => {
            let colour = |id: u32| DISTINCT[(id.wrapping_mul(0x9E37_79B9) >> 29) as usize];
            measure::clump_labels_under(state, rules)
                .into_iter()
                .map(|label| label.map_or(0.6 * NEUTRAL, colour))
                .collect()
        }
    }
}
