//! A toy: a scene on a 240×240 ST7789, with an accelerometer, a button and a touch panel, all through `embedded-hal`.
//!
//! | the player | the world |
//! | --- | --- |
//! | tilts the board | has its weight turn that way |
//! | presses the button | gains a body, and loses its oldest if it is full |
//! | holds it for a second | gives way to the next scene |
//! | drags a finger | is stirred |
//! | taps | has its nearest body flicked up the screen |

mod gestures;
mod panel;
mod sensors;

use core::fmt::Write;

use embassy_futures::join::join;
use embedded_hal::digital::{InputPin, OutputPin};
use embedded_hal::i2c::I2c;
use motes_embedded::embedded_graphics::pixelcolor::Rgb565;
use motes_embedded::embedded_graphics::prelude::*;
use motes_embedded::motes_core::glam::DVec3;
use motes_embedded::motes_core::{Body, Record, Spoon};
use motes_embedded::{Input, Painter, Palette, Scene, Session, Storage, World};

use gestures::{Button, Finger, Gesture, Press};
pub use panel::{Blocking, Panel, PixelBus, SIZE};
pub use sensors::Sensors;

/// The pixels of one patch.
pub type Buffer = [u16; 16 * SIZE.width as usize];

/// Of the serial port that takes the log. A stir then takes a millisecond to send.
pub const BAUD: u32 = 921_600;
/// A hash costs about as much as four steps, so it is logged only once in so many frames.
const FRAMES_PER_HASH: u64 = 60;
const SPOON_PIXELS: f64 = 28.0;
const FLICK_PIXELS_PER_FRAME: f64 = 12.0;
/// How many of the scene's first places are tried for a new body.
const PLACES_TRIED: usize = 16;

/// All of a board that the toy uses.
pub struct Parts<'a, B, O, I, P> {
    /// The screen.
    pub panel: Panel<B, O>,
    /// The accelerometer and the touch panel.
    pub sensors: Sensors<'a, I>,
    /// It is low while pressed.
    pub button: P,
}

/// The application.
pub struct Toy<'a, S, L, const SPRITES: usize> {
    session: Session<'a, f32, 2, S, L>,
    scenes: &'a [Scene<'a, f32, 2>],
    chosen: usize,
    painter: &'a mut Painter<SPRITES>,
    buffer: &'a mut Buffer,
    button: Button,
    finger: Finger,
    /// The last that was applied, in 64ths of the earth's gravity.
    tilt: Option<[i16; 2]>,
    /// If not, the scene starts again at its end.
    is_played_with: bool,
}

impl<'a, S: Storage<f32, 2>, L: Write, const SPRITES: usize> Toy<'a, S, L, SPRITES> {
    /// Starts the first scene. The world and the painter are those that were written for the scenes.
    pub fn new(
        scenes: &'a [Scene<'a, f32, 2>],
        (world, painter, buffer): (&'a mut World<f32, 2, S>, &'a mut Painter<SPRITES>, &'a mut Buffer),
        log: L,
    ) -> Self {
        let session = Session::start(world, &scenes[0], log).expect("the world has room for each scene");
        let (button, finger) = Default::default();
        Self {
            session,
            scenes,
            chosen: 0,
            painter,
            buffer,
            button,
            finger,
            tilt: None,
            is_played_with: false,
        }
    }

    /// The world, and its log.
    pub fn session(&mut self) -> &mut Session<'a, f32, 2, S, L> {
        &mut self.session
    }

    /// Takes the player's inputs, and then sends a picture while it steps to the next.
    pub async fn frame(
        &mut self,
        parts: &mut Parts<'_, impl PixelBus, impl OutputPin, impl I2c, impl InputPin>,
        milliseconds: u32,
    ) {
        match self.button.press(milliseconds) {
            Some(Press::Short) => self.add_body(),
            Some(Press::Long) => self.start((self.chosen + 1) % self.scenes.len()),
            None => {}
        }
        if let Some(tilt) = parts.sensors.tilt() {
            self.follow_tilt(tilt);
        }
        if let Some(gesture) = self.finger.gesture(parts.sensors.touch(), milliseconds) {
            self.follow_finger(gesture);
        }

        let (scene, step) = (self.session.scene(), self.session.world().progress().step);
        let steps = if self.is_played_with { scene.steps_per_frame } else { scene.frame_after(step) };
        if !self.show_and_advance(parts, steps).await || steps == 0 {
            self.start(self.chosen);
        } else if (step / scene.steps_per_frame + 1).is_multiple_of(FRAMES_PER_HASH) {
            self.session.log_hash();
        }
    }

    /// Shows the world as it is, and meanwhile takes some steps. Says whether they went well.
    pub async fn show_and_advance(
        &mut self,
        Parts { panel, button, .. }: &mut Parts<'_, impl PixelBus, impl OutputPin, impl I2c, impl InputPin>,
        mut steps: u64,
    ) -> bool {
        let Self { session, painter, buffer, .. } = self;
        let palette = Palette::<Rgb565>::default().map(|color| color.into_storage().to_be());
        let Ok(mut patches) = painter.patches(SIZE, session.scene(), session.world()) else { return false };
        let (mut is_sound, worth_a_step) = (true, buffer.len() / 3);
        let mut step = || {
            // A slow frame could otherwise miss a whole press.
            self.button.sample(button.is_low().unwrap_or(false));
            if steps > 0 {
                is_sound = session.advance(1).is_ok();
                steps = if is_sound { steps - 1 } else { 0 };
            }
            steps > 0
        };
        while let Some((area, pixels)) = patches.paint_next(&palette, &mut buffer[..]) {
            // The steps are kept for the patches that take long to send.
            let meanwhile = async { pixels.len() >= worth_a_step && step() };
            if !join(panel.send(area, pixels), meanwhile).await.0 {
                break;
            }
        }
        while step() {}
        is_sound
    }

    fn start(&mut self, scene: usize) {
        self.session.log_hash();
        self.session.restart(&self.scenes[scene]).expect("the world has room for each scene");
        self.chosen = scene;
        self.tilt = None;
        self.is_played_with = false;
    }

    fn apply(&mut self, input: Input) {
        self.is_played_with |= self.session.apply(input) == Ok(true);
    }

    fn follow_tilt(&mut self, tilt @ [right, up]: [i16; 2]) {
        // The sensor's noise would fill the log.
        let is_steady = self.tilt.is_some_and(|last| (0..2).all(|axis| last[axis].abs_diff(tilt[axis]) <= 1));
        if let Some(weight) = self.session.weight().filter(|_| !is_steady) {
            let y = if self.session.scene().view.y_down { -up } else { up };
            self.apply(Input::Tilt(DVec3::new(right.into(), y.into(), 0.0) * (weight.length() / 64.0)));
            self.tilt = Some(tilt);
        }
    }

    fn follow_finger(&mut self, gesture: Gesture) {
        let scene = self.session.scene();
        let (viewport, frame) = (scene.viewport(SIZE), scene.rules.dt * scene.steps_per_frame as f64);
        let velocity = |from: Point, to: Point| (viewport.position(to) - viewport.position(from)) / frame;
        match gesture {
            // Nothing may rub while time runs backwards.
            _ if frame < 0.0 => {}
            Gesture::Drag { from, to } => {
                let radius = SPOON_PIXELS * viewport.pixel_size();
                self.apply(Input::Stir(Spoon::new(
                    viewport.position(to),
                    radius,
                    velocity(from, to),
                    0.9 / frame,
                )));
            }
            Gesture::Lift => self.apply(Input::Stir(Spoon::default())),
            Gesture::Tap(pixel) => {
                let at = Record::<f32, 2>::from(&Body::at(viewport.position(pixel))).position;
                let distance = |body: &Record<f32, 2>| (body.position - at).length_squared();
                let nearest =
                    self.session.world().bodies().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                if let Some(&Record { id, mass, .. }) = nearest {
                    let up = velocity(pixel, pixel - Point::new(0, 1)) * FLICK_PIXELS_PER_FRAME;
                    self.apply(Input::ApplyImpulse { id, impulse: up * f64::from(mass) });
                }
            }
        }
    }

    /// Adds a copy of a body that the scene starts with, if its place is free.
    fn add_body(&mut self) {
        let (world, first) = (self.session.world(), self.session.scene().bodies);
        let reach = |body: &Record<f32, 2>| body.radius + body.half[0] + body.half[1];
        let is_free = |new: &&Record<f32, 2>| {
            let clears = |old: &Record<f32, 2>| {
                let reach = reach(old) + reach(new);
                (old.position - new.position).length_squared() > reach * reach
            };
            world.bodies().iter().all(clears)
        };
        let tries = first.iter().cycle().skip(world.progress().next_id as usize % first.len().max(1));
        let Some(new) = tries.step_by(first.len() / PLACES_TRIED + 1).take(PLACES_TRIED).find(is_free) else {
            return;
        };
        if world.bodies().len() == world.capacity() {
            self.apply(Input::Remove(world.bodies()[0].id));
        }
        self.apply(Input::Add(new.into()));
    }
}
