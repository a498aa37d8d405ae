//! The inside of the `motes-viewer` program. It is a library only so that tests can drive it, and has no
//! stable API. `docs/viewer.md` describes the program.

mod bars;
mod camera;
mod canvas;
mod forces;
mod panels;
mod readouts;
mod render;
mod shapes;
mod stage;
mod theme;
mod tool;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui;
use eframe::egui_wgpu::RenderState;
use motes::wgpu_30::SharedDevice;
use motes::{BackendKind, Error, StateHash};

use self::panels::Dialog;
use self::render::Renderer;
use self::stage::Stage;
use self::worker::{About, Command, Event, Lens, Link, Source};

/// A faster screen does not make the world run faster than about 60 frames a second.
const SHORTEST_FRAME_SECONDS: f64 = 0.014;

/// How a viewer starts.
#[derive(Clone, Debug)]
pub struct Start {
    /// A built-in scene, a scene file or a recording.
    pub scene: PathBuf,
    /// As for `--set`.
    pub overrides: Vec<String>,
    /// Where it runs.
    pub backend: BackendKind,
    /// How many steps a frame takes.
    pub steps_per_frame: u64,
    /// After how many frames it pauses.
    pub frames: Option<u64>,
}

/// What a viewer has done to the present world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    /// The step that it shows.
    pub step: u64,
    /// The hash that it shows.
    pub hash: StateHash,
    /// How often the bodies were copied to the device to be drawn.
    pub uploads: u64,
    /// How often they were read for any other purpose.
    pub readings: u64,
}

/// The whole window.
pub struct Viewer {
    link: Link,
    device: SharedDevice,
    renderer: Renderer,
    /// A world that has opened, but has not been shown yet.
    opening: Option<Box<About>>,
    stage: Option<Stage>,
    playing: bool,
    steps_per_frame: u64,
    frames_left: Option<u64>,
    /// When the next steps may be asked for, by the window's clock.
    next_frame: f64,
    lens: Lens,
    /// The serial at which a sample was last asked for.
    asked_sample: u64,
    problem: Option<Error>,
    notice: Option<String>,
    dialog: Option<Dialog>,
}

impl Viewer {
    /// Starts the simulation's thread, and returns at once.
    pub fn new(context: &egui::Context, state: &RenderState, start: Start) -> Self {
        theme::apply(context);
        let device = SharedDevice::new(&state.adapter, &state.device, &state.queue);
        let mut link = Link::new(context, device.clone(), start.backend);
        link.send(Command::Open(Source { path: start.scene, overrides: start.overrides }));
        Self {
            link,
            renderer: Renderer::new(state, &device),
            device,
            opening: None,
            stage: None,
            playing: start.frames != Some(0),
            steps_per_frame: start.steps_per_frame,
            frames_left: start.frames.filter(|&frames| frames > 0),
            next_frame: 0.0,
            lens: Lens::default(),
            asked_sample: 0,
            problem: None,
            notice: None,
            dialog: None,
        }
    }

    /// Draws one frame of the window.
    pub fn ui(&mut self, ui: &mut egui::Ui) {
        // An error from between frames is the window's own, such as a resize in mid-step, and mends itself.
        self.device.take_error();
        while let Some(event) = self.link.receive() {
            self.receive(event);
        }
        self.shortcuts(ui);
        egui::Panel::top("controls").frame(theme::bar()).show(ui, |ui| self.top_bar(ui));
        egui::Panel::bottom("status").frame(theme::bar()).show(ui, |ui| self.status_bar(ui));
        if let Some(stage) = &mut self.stage {
            let side = egui::Panel::right("side").frame(theme::bar()).resizable(false).exact_size(292.0);
            side.show(ui, |ui| panels::side(ui, stage, &mut self.link));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let rect = ui.max_rect();
            ui.painter().rect_filled(rect, 0.0, theme::GROUND);
            if let Some(stage) = &mut self.stage {
                canvas::show(ui, stage, &mut self.link, &mut self.renderer);
            }
            self.messages(ui, rect);
        });
        self.dialog(ui);
        self.drive(ui.ctx());
        if let Some(error) = self.device.take_error() {
            self.problem = Some(Error::run(format!("the graphics driver refused to draw: {error}")));
        }
    }

    /// Waits until the simulation has done all that was asked of it. The program never does: it is for tests,
    /// which then see the same frames however busy the machine is.
    pub fn wait(&mut self) {
        while let Some(event) = self.link.receive_until_idle() {
            self.receive(event);
        }
    }

    /// The mistake or failure that it is showing.
    pub fn problem(&self) -> Option<&Error> {
        self.problem.as_ref()
    }

    /// What it shows, once it is at rest with the hash and the plots up to date.
    pub fn report(&self) -> Option<Report> {
        let stage = self.stage.as_ref().filter(|_| !self.playing && self.link.is_idle())?;
        let shown = Some(&stage.shown).filter(|shown| shown.serial == stage.analysed)?;
        let (uploads, readings) = (shown.drawing.uploads(), shown.readings);
        Some(Report { step: shown.step, hash: shown.sample.hash, uploads, readings })
    }

    fn receive(&mut self, event: Event) {
        match (event, &mut self.stage) {
            (Event::Opened(about), _) => {
                (self.opening, self.problem, self.notice) = (Some(about), None, None)
            }
            (Event::Shown(shown), stage) => match (self.opening.take(), stage) {
                (Some(about), stage) => {
                    *stage = Some(Stage::new(*about, *shown, stage.take()));
                    self.renderer.clear_trails();
                }
                (None, Some(stage)) => {
                    if stage.shown.replaying
                        && !shown.replaying
                        && self.problem.is_none()
                        && shown.step > stage.shown.step
                    {
                        self.notice = Some("The recording has ended. The world goes on by itself.".into());
                    }
                    stage.shown = *shown;
                }
                (None, None) => {}
            },
            (Event::Analysed(analysis), Some(stage)) if analysis.serial >= stage.first_serial => {
                self.renderer.set_clumps(&analysis.labels);
                stage.add_analysis(&analysis);
            }
            (Event::Stopped(collision), Some(stage)) => (self.playing, stage.collision) = (false, collision),
            (Event::Notice(notice), _) => self.notice = Some(notice),
            (Event::Problem(error), _) => self.problem = Some(error),
            (Event::Obeyed(..), Some(stage)) => stage.catch_up(&self.link),
            _ => {}
        }
    }

    /// Asks for the next frame's steps, once the last have been taken.
    fn drive(&mut self, context: &egui::Context) {
        let Some(stage) = &mut self.stage else { return };
        let lens = stage.lens();
        if std::mem::replace(&mut self.lens, lens) != lens {
            self.link.send(Command::Lens(lens));
        }
        let (Stage { shown, gesture, .. }, now) = (&*stage, context.input(|input| input.time));
        if self.link.is_stepping() {
            return;
        }
        if !(self.playing || gesture.as_ref().is_some_and(tool::Gesture::needs_steps)) {
            let stale = shown.sample.serial != shown.serial && self.asked_sample != shown.serial;
            if stale && gesture.is_none() && self.link.is_idle() {
                self.asked_sample = shown.serial;
                self.link.send(Command::Sample);
            }
        } else if now < self.next_frame {
            context.request_repaint_after(Duration::from_secs_f64(self.next_frame - now));
        } else {
            self.next_frame = now + SHORTEST_FRAME_SECONDS;
            stage.collision = None;
            self.link.send(Command::Advance(self.steps_per_frame));
            if self.frames_left == Some(1) {
                self.playing = false;
            }
            self.frames_left = self.frames_left.filter(|&left| left > 1).map(|left| left - 1);
        }
    }
}
