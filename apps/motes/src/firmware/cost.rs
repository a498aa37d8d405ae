//! What a scene will cost on a board: a trial run counts its work, and each kind of work has a price in instructions.
//!
//! The prices are fitted to QEMU's counts for the conformance scenes and those of the firmware.
//! `scripts/test-firmware figures` prints counts and estimates side by side.

use std::convert::Infallible;

use motes_core::granular::most_pieces;
use motes_core::{Backend, Features, Force, Integrator, Kind, Precision, Real, Summation};
use motes_embedded::embedded_graphics::pixelcolor::Rgb565;
use motes_embedded::embedded_graphics::prelude::*;
use motes_embedded::embedded_graphics::primitives::Rectangle;
use motes_embedded::{HOST_CAPACITY, HeapWorld, Painter, Palette, Scene};

use super::{BoardScene, Chip, Panel};
use crate::Error;

/// A trial ends after so many frames, or once it has cost a chip with a floating-point unit so many instructions.
const TRIAL: (u64, f64) = (300, 1e9);
/// Three commands and their arguments address an area of a panel.
const ADDRESSING_BYTES: f64 = 11.0;

/// The mean cost of a scene that nobody touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// Instructions for one step.
    pub step: f64,
    /// Instructions for one picture.
    pub picture: f64,
    /// An upper bound: it leaves out waits for flash, and between the bytes that a bus sends.
    pub frames_per_second: f64,
}

/// Counts that are each priced alike.
#[derive(Clone, Copy)]
enum Work {
    Step,
    Body,
    UniformForce,
    CentralForce,
    DirectPair,
    TreeLevel,
    Listed,
    Hashed,
    Contact,
    RoughContact,
    WallPiece,
    Puck,
    Solid,
    Conductor,
    Operation,
    KeplerDrift,
}

impl Work {
    /// Instructions in `f32` and two dimensions: on a Cortex-M33, and on a RISC-V with no floating-point unit.
    const fn prices(self) -> [f64; 2] {
        match self {
            Self::Step => [1_500.0, 6_000.0],
            Self::Body => [120.0, 2_000.0],
            Self::UniformForce => [30.0, 300.0],
            Self::CentralForce => [60.0, 1_300.0],
            Self::DirectPair => [29.0, 1_350.0],
            Self::TreeLevel => [170.0, 4_100.0],
            Self::Listed => [280.0, 2_400.0],
            Self::Hashed => [2_000.0, 19_000.0],
            Self::Contact => [115.0, 2_200.0],
            Self::RoughContact => [1_400.0, 20_000.0],
            Self::WallPiece => [150.0, 1_600.0],
            Self::Puck => [1_400.0, 8_000.0],
            Self::Solid => [3_300.0, 22_000.0],
            Self::Conductor => [220.0, 700.0],
            Self::Operation => [85.0, 650.0],
            Self::KeplerDrift => [1_900.0, 23_000.0],
        }
    }
}

/// How much dearer software's floating point is on a Cortex-M0 than on RISC-V, and in `f64` than in `f32`.
const ON_M0: f64 = 1.75;
const IN_F64: f64 = 1.6;

/// Instructions to place a sprite, with a floating-point unit and without.
const PLACING: [f64; 2] = [250.0, 1500.0];
/// Instructions for each area that is sent, and for each sprite that it is checked against.
const PER_AREA: f64 = 400.0;
const PER_AREA_AND_SPRITE: f64 = 10.5;
/// Instructions for each pixel.
const PICTURE_BY_THING: f64 = 17.0;
const PICTURE_BY_PATCH: f64 = 12.0;

/// The instructions of a step on a Cortex-M33 and on RISC-V, as if in `f32`.
fn step_prices<T: Real, const D: usize>(scene: &Scene<'_, T, D>, world: &mut HeapWorld<T, D>) -> [f64; 2] {
    let (rules, count) = (&scene.rules, world.bodies().len());
    let (used, bodies, mut sums) = (scene.plan().features, count as f64, [0.0; 2]);
    let sources = world.bodies().iter().filter(|body| !body.tracer).count();
    let solids = world.bodies().iter().filter(|body| body.half.length_squared() > T::ZERO).count();
    let mut touching = 0.0;
    if used.has(Features::CONTACT.with(Features::PAIR)) {
        // A world on a host has room for any search.
        let _ = world.inspect_pairs_under(rules, &mut |_, _| touching += 1.0);
    }
    let kicks = match rules.integrator {
        Integrator::Yoshida4 => 3.0,
        // One substep, which is the least: seven nodes, gone over twice.
        Integrator::Radau => 15.0,
        _ => 1.0,
    };
    let copies = rules.boundary.map_or(1, |boundary| boundary.copies(D).count()) as f64;
    let mut add =
        |kind: Work, amount: f64| sums = [0, 1].map(|chip| sums[chip] + amount * kind.prices()[chip]);
    for force in rules.forces {
        let operations = rules.formulas.operations.len() as f64 / rules.formulas.tapes.len().max(1) as f64;
        match (force, force.kind()) {
            (Force::Attractor(_) | Force::Gas(_) | Force::Leash(_) | Force::Magnetic(_), _) => {
                add(Work::CentralForce, kicks * bodies);
            }
            (_, Kind::OneBody(_)) => add(Work::UniformForce, kicks * bodies),
            (_, Kind::Formula(_)) => add(Work::Operation, kicks * bodies * operations),
            (_, Kind::Pair(_)) => {
                add(Work::Hashed, kicks * bodies * (D - 1) as f64);
                add(Work::Operation, kicks * bodies * (6 * (D - 1)) as f64 * operations);
            }
            (_, Kind::Far(mutual)) => {
                let targets = kicks * bodies / mutual.every as f64;
                match mutual.solver.choose(sources) {
                    Summation::Direct => add(Work::DirectPair, targets * copies * sources as f64),
                    // A tree sees most of a copy from afar.
                    _ => {
                        add(Work::TreeLevel, targets * copies.sqrt() * (sources.max(2) as f64).log2().powi(2))
                    }
                }
            }
            (_, Kind::Near(contact)) => {
                let is_listed = used.has(Features::NEIGHBOUR_LISTS);
                add(if is_listed { Work::Listed } else { Work::Hashed }, kicks * bodies * (D - 1) as f64);
                let (kind, sides) = match contact.is_rough() {
                    true => (Work::RoughContact, 1.0),
                    false => (Work::Contact, if is_listed { 1.0 } else { 2.0 }),
                };
                add(kind, kicks * touching * sides);
                add(
                    Work::WallPiece,
                    if rules.is_granular() { kicks * bodies * most_pieces(rules) as f64 } else { 0.0 },
                );
            }
        }
    }
    let if_used = |feature: Features, amount: f64| if used.has(feature) { amount } else { 0.0 };
    add(Work::Step, 1.0);
    add(Work::Body, kicks * bodies);
    add(Work::Hashed, if_used(Features::MERGE.with(Features::RECOMBINATION), bodies * (D - 1) as f64));
    add(Work::Puck, if_used(Features::CURVY, bodies));
    add(Work::Solid, if_used(Features::SOLIDS, solids as f64));
    add(Work::Conductor, bodies * rules.conductors.len() as f64);
    add(Work::KeplerDrift, if_used(Features::WISDOM_HOLMAN, bodies));
    // A third coordinate is about a quarter more work.
    sums.map(|sum| sum * (D + 2) as f64 / 4.0)
}

/// Counts what a panel is sent.
#[derive(Default)]
struct Meter {
    size: Size,
    areas: f64,
    pixels: f64,
}

impl OriginDimensions for Meter {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Meter {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        pixels
            .into_iter()
            .try_for_each(|pixel| self.fill_contiguous(&Rectangle::new(pixel.0, Size::new_equal(1)), []))
    }

    fn fill_contiguous<I: IntoIterator<Item = Rgb565>>(
        &mut self,
        area: &Rectangle,
        _: I,
    ) -> Result<(), Infallible> {
        self.areas += 1.0;
        self.pixels += f64::from(area.size.width * area.size.height);
        Ok(())
    }
}

impl BoardScene {
    /// Estimates what it costs on a chip with a panel. It runs the scene for up to 300 frames.
    ///
    /// # Errors
    ///
    /// If that run fails.
    pub fn cost(&self, chip: Chip, panel: Panel) -> Result<Cost, Error> {
        self.check()?;
        typed!(self, scene => self.trial(scene, chip, panel))
    }

    fn trial<T: Real, const D: usize>(
        &self,
        scene: &Scene<'_, T, D>,
        chip: Chip,
        panel: Panel,
    ) -> Result<Cost, Error> {
        let mut world = HeapWorld::with_capacity(scene.capacity);
        world.start(scene).map_err(|lack| self.failed(lack.into()))?;
        let (size, palette) = (Size::new(panel.width.into(), panel.height.into()), Palette::default());
        // One is drawn on thing by thing, and the other in patches.
        let mut painters = [(); 2].map(|()| Box::<Painter<{ 2 * HOST_CAPACITY }>>::default());
        let (mut meters, mut buffer) =
            (<[Meter; 2]>::default(), vec![Rgb565::BLACK; 16 * size.width as usize]);
        let (mut prices, mut frames, mut spent) = ([0.0; 2], 0, 0.0);
        loop {
            meters[0].size = size;
            let drawn = painters[0].draw_world(&mut meters[0], &palette, scene, &world).ok();
            let patches = drawn.and(painters[1].patches(size, scene, &world).ok());
            let mut patches =
                patches.ok_or_else(|| Error::input(format!("{} has too much to draw", self.name)))?;
            while let Some((area, _)) = patches.paint_next(&palette, &mut buffer) {
                let Ok(()) = meters[1].fill_contiguous(&area, []);
            }
            if frames == 0 {
                // The first picture covers the whole screen.
                meters = Default::default();
            }
            let steps = scene.frame_after(world.progress().step);
            if frames > 0 && (steps == 0 || frames == TRIAL.0 || spent > TRIAL.1) {
                break;
            }
            let now = step_prices(scene, &mut world);
            prices = [0, 1].map(|column| prices[column] + now[column]);
            let steps = steps.min((TRIAL.1 / now[0]) as u64);
            world.advance(&scene.rules, &(), steps).map_err(|fault| self.failed(fault))?;
            spent += steps.max(1) as f64 * now[0];
            frames += 1;
        }

        let ([with_unit, in_software], frames) = (prices.map(|sum| sum / frames as f64), frames as f64);
        let is_soft = T::PRECISION == Precision::F64 || matches!(chip, Chip::Rp2040 | Chip::Esp32C3);
        let dearer = if chip == Chip::Rp2040 { ON_M0 } else { 1.0 }
            * if T::PRECISION == Precision::F64 { IN_F64 } else { 1.0 };
        let step = if is_soft { in_software * dearer } else { with_unit };
        let (sprites, stepping) =
            (scene.sprites() as f64, chip.seconds(step * scene.steps_per_frame as f64, 0.0));
        let costs =
            [(&meters[0], PICTURE_BY_THING, false), (&meters[1], PICTURE_BY_PATCH, chip == Chip::Rp2350)]
                .map(|(meter, per_pixel, by_dma)| {
                    let (areas, pixels) = (meter.areas / frames, meter.pixels / frames);
                    let placing = sprites * if is_soft { PLACING[1] * dearer } else { PLACING[0] };
                    let picture =
                        placing + areas * (PER_AREA + PER_AREA_AND_SPRITE * sprites) + pixels * per_pixel;
                    let sending =
                        chip.seconds(0.0, areas * ADDRESSING_BYTES + pixels * panel.depth.bytes_per_pixel());
                    let seconds = chip.seconds(picture, 0.0)
                        + if by_dma { stepping.max(sending) } else { stepping + sending };
                    Cost { step, picture, frames_per_second: 1.0 / seconds }
                });
        Ok(if costs[0].frames_per_second >= costs[1].frames_per_second { costs[0] } else { costs[1] })
    }
}
