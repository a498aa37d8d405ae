//! The inside of the `motes-viewer` program. It is a library only so that tests can drive it, and has no
//! stable API. `docs/viewer.md` describes the program.

mod bars;
mod camera;
mod canvas;
#[cfg(target_family = "wasm")]
mod check;
mod forces;
mod gallery;
#[cfg_attr(target_family = "wasm", path = "host/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "host/desktop.rs")]
mod host;
mod pace;
#[cfg(target_family = "wasm")]
pub mod page;
mod panels;
mod plot;
mod render;
mod scale;
mod shapes;
pub mod share;
mod stage;
mod theme;
mod tool;
#[cfg(target_family = "wasm")]
mod web;
mod wire;
mod worker;

use std::path::PathBuf;

use eframe::egui;
use eframe::egui_wgpu::RenderState;
use motes::{BackendKind, Error};

use self::gallery::{Choice, Gallery};
use self::host::Host;
use self::pace::Due;
use self::render::Renderer;
use self::stage::Stage;
use self::worker::{About, Command, Event, Lens, Link, Source};

/// How a viewer starts.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// A built-in scene, a scene file, a table or a recording. Without one, it shows the gallery.
    pub scene: Option<PathBuf>,
    /// As for `--set`.
    pub overrides: Vec<String>,
    /// Where it runs.
    pub backend: BackendKind,
    /// How many steps a frame takes, whatever the scene.
    pub steps_per_frame: Option<u64>,
    /// After how many frames it pauses.
    pub frames: Option<u64>,
}

/// What a viewer has done to the present world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg(not(target_family = "wasm"))]
pub struct Report {
    /// The step that it shows.
    pub step: u64,
    /// The hash that it shows.
    pub hash: motes::StateHash,
    /// How often the bodies were copied to the device to be drawn.
    pub uploads: u64,
    /// How often they were read for any other purpose.
    pub readings: u64,
}

/// The whole window.
pub struct Viewer {
    link: Link,
    host: Host,
    renderer: Renderer,
    gallery: Gallery,
    /// A world that has opened, but has not been shown yet.
    opening: Option<Box<About>>,
    /// Whether it is to play at once.
    opens_playing: bool,
    stage: Option<Stage>,
    steps_per_frame: Option<u64>,
    frames_left: Option<u64>,
    /// What the present world is known to have.
    lens: Option<Lens>,
    /// The serial at which a sample was last asked for.
    asked_sample: u64,
    problem: Option<Error>,
    notice: Option<String>,
}

impl Viewer {
    /// Starts the simulation's thread, and returns at once.
    pub fn new(context: &egui::Context, state: &RenderState, start: Start) -> Self {
        let host = Host::new(context, state);
        let mut link = Link::new(context, host.machine.clone(), start.backend);
        let gallery = Gallery::new(start.scene.is_none());
        if let Some(path) = start.scene {
            link.send(Command::Open(Source { overrides: start.overrides, ..Source::new(path) }));
        }
        Self {
            link,
            renderer: Renderer::new(state, &host.machine),
            host,
            gallery,
            opening: None,
            opens_playing: start.frames != Some(0),
            stage: None,
            steps_per_frame: start.steps_per_frame,
            frames_left: start.frames.filter(|&frames| frames > 0),
            lens: None,
            asked_sample: 0,
            problem: None,
            notice: None,
        }
    }

    /// Draws one frame of the window.
    pub fn ui(&mut self, ui: &mut egui::Ui) {
        // An error from between frames is the window's own, such as a resize in mid-step, and mends itself.
        self.host.take_error();
        theme::apply(ui);
        while let Some(event) = self.link.receive(false) {
            self.receive(event);
        }
        self.shortcuts(ui);
        egui::Panel::top("controls").frame(theme::bar()).show(ui, |ui| self.top_bar(ui));
        if !self.gallery.is_open {
            self.panels(ui);
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let rect = ui.max_rect();
            ui.painter().rect_filled(rect, 0.0, theme::GROUND);
            match &mut self.stage {
                _ if self.gallery.is_open => {
                    self.gallery.show(ui, &mut self.host).into_iter().for_each(|choice| self.choose(choice))
                }
                Some(stage) => canvas::show(ui, stage, &mut self.link, &mut self.renderer),
                None => {}
            }
            self.messages(ui, rect);
        });
        match self.host.show(ui, &mut self.link) {
            Some(Ok((source, plays))) => self.open(source, plays),
            Some(Err(problem)) => self.problem = Some(problem),
            None => {}
        }
        if std::mem::take(&mut self.link.has_changed) {
            self.problem = None;
        }
        self.drive(ui.ctx());
        self.problem = self.host.take_error().or(self.problem.take());
    }

    /// Waits until the simulation has done all that was asked of it. The program never does: it is for tests,
    /// which then see the same frames however busy the machine is.
    pub fn wait(&mut self) {
        while let Some(event) = self.link.receive(true) {
            self.receive(event);
        }
    }

    /// The mistake or failure that it is showing.
    pub fn problem(&self) -> Option<&Error> {
        self.problem.as_ref()
    }

    /// What it shows, once it is at rest with the hash and the plots up to date.
    #[cfg(not(target_family = "wasm"))]
    pub fn report(&self) -> Option<Report> {
        let stage = self.stage.as_ref().filter(|stage| !stage.pace.is_playing && self.link.is_idle())?;
        let shown = Some(&stage.shown).filter(|shown| shown.serial == stage.analysed)?;
        let (uploads, readings) = (shown.drawing.uploads(), shown.readings);
        Some(Report { step: shown.step, hash: shown.sample.hash, uploads, readings })
    }

    fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Builtin(name) => self.open(Source::new(name), true),
            Choice::Blank => self.open(Source::new("new").with_text(include_str!("new.toml")), false),
        }
    }

    fn open(&mut self, source: Source, plays: bool) {
        self.stage.iter_mut().for_each(|old| (old.pace.is_playing, old.pace.has_ended) = (false, false));
        self.link.send(Command::Open(source));
        (self.opens_playing, self.frames_left, self.problem) = (plays, None, None);
    }

    fn receive(&mut self, event: Event) {
        match (event, &mut self.stage) {
            (Event::Opened(about), _) => {
                (self.opening, self.problem, self.notice, self.lens) = (Some(about), None, None, None)
            }
            (Event::Shown(shown), stage) => match (self.opening.take(), stage) {
                (Some(about), stage) => {
                    let plays = std::mem::take(&mut self.opens_playing);
                    *stage = Stage::new(*about, *shown, stage.take(), (plays, self.steps_per_frame));
                    self.gallery.is_open = false;
                    self.renderer.clear_trails();
                }
                (None, Some(stage)) => {
                    if shown.jumps != stage.shown.jumps {
                        self.renderer.clear_trails();
                    }
                    stage.show(*shown);
                }
                (None, None) => {}
            },
            (Event::Analysed(analysis), Some(stage)) if analysis.serial >= stage.first_serial => {
                self.renderer.set_clumps(&analysis.labels);
                stage.add_analysis(analysis);
            }
            (Event::Described(text), Some(stage)) => stage.script.offer(text),
            (Event::Gift(gift), _) => self.problem = self.host.give(gift).err(),
            (Event::Stopped(collision), Some(stage)) => {
                (stage.pace.is_playing, stage.collision) = (false, collision)
            }
            (Event::Notice(notice), _) => (self.notice, self.problem) = (Some(notice), None),
            (Event::Problem(error), _) => self.problem = Some(error),
            (Event::Obeyed(..), Some(stage)) => stage.catch_up(&self.link),
            _ => {}
        }
    }

    /// Asks for the next frame's steps, once the last have been taken.
    fn drive(&mut self, context: &egui::Context) {
        let Some(stage) = self.stage.as_mut().filter(|_| !self.gallery.is_open) else { return };
        let lens = stage.lens();
        if self.lens.replace(lens) != Some(lens) {
            self.link.send(Command::Lens(lens));
        }
        // At the end, a reset may be on its way.
        if self.link.is_stepping() || stage.pace.end == Some(stage.shown.step) && !self.link.is_idle() {
            return;
        }
        let (shown, is_pushed) =
            (&stage.shown, stage.gesture.as_ref().is_some_and(tool::Gesture::needs_steps));
        match stage.pace.due(context, shown.step, is_pushed) {
            Due::Steps(steps) => {
                stage.collision = None;
                self.link.send(Command::Advance(steps));
                stage.pace.is_playing &= self.frames_left != Some(1);
                self.frames_left = self.frames_left.filter(|&left| left > 1).map(|left| left - 1);
            }
            Due::Restart if self.link.is_idle() => drop(self.link.send(Command::Reset)),
            Due::Rest => {
                let is_stale = shown.sample.serial != shown.serial && self.asked_sample != shown.serial;
                if is_stale && stage.gesture.is_none() && self.link.is_idle() {
                    self.asked_sample = shown.serial;
                    self.link.send(Command::Sample);
                }
            }
            Due::Restart | Due::Wait => {}
        }
    }
}
