//! All that the window knows of the open world, and how the user has chosen to see it.

mod choices;
mod script;

use std::sync::Arc;

use motes::picture::{Colouring, View};
use motes::{Body, Force, Settings, State};

pub use self::choices::{Carried, Choices, Study, Tab};

use self::script::Script;
use crate::camera::Camera;
use crate::pace::Pace;
use crate::scale::Scale;
use crate::tool::Gesture;
use crate::worker::{
    About, Analysis, Command, Edit, Encounter, Lens, Link, SMALL_WORLD, Scales, Seen, Shown,
};

/// A plot keeps at most this many points, and drops every other one to make room.
const MOST_POINTS: usize = 600;

pub struct Stage {
    pub about: About,
    pub shown: Shown,
    /// In a large world, older than the drawing unless the lens asks for it.
    seen: Arc<Seen>,
    /// The rules with the user's latest edits, which the simulation may not have heard yet.
    pub settings: Settings,
    last_edit: u64,
    pub first_serial: u64,
    /// The serial of the latest analysis.
    pub analysed: u64,
    pub scales: Scales,
    pub scale: Scale,
    pub doubts: Vec<String>,
    /// By step: the kinetic energy, the potential energy and the number of clumps.
    pub history: Vec<(u64, [f64; 3])>,
    /// The selected body, by step.
    pub track: Vec<(u64, Body)>,
    pub pace: Pace,
    pub camera: Camera,
    pub view: View,
    pub choices: Choices,
    pub script: Script,
    pub gesture: Option<Gesture>,
    pub selected: Option<u32>,
    pub collision: Option<Box<Encounter>>,
    /// The value of the slider for grains, which takes effect when it is let go.
    pub grains: usize,
}

fn extend<T>(series: &mut Vec<(u64, T)>, step: u64, value: T) {
    series.retain(|point| point.0 < step);
    if series.len() >= MOST_POINTS {
        *series = series.drain(..).step_by(2).collect();
    }
    series.push((step, value));
}

impl Stage {
    /// The first that is shown of a world has its bodies.
    pub fn new(
        mut about: About,
        mut shown: Shown,
        old: Option<Stage>,
        (plays, steps_per_frame): (bool, Option<u64>),
    ) -> Option<Self> {
        let old = old.filter(|_| about.again);
        // The drawing has a puck's turn rate, but not a grain's spin.
        if about.view.colour == Colouring::Spin && about.settings.rules().pucks().is_none() {
            about.view.colour = Colouring::Speed;
        }
        let same_view = old
            .as_ref()
            .filter(|old| old.about.view == about.view && old.camera.flat == (about.start.dimensions == 2));
        let camera = Camera::new(&about);
        let scale = Scale::new(&about, camera.width());
        let plays = plays || old.as_ref().is_some_and(|old| old.pace.is_playing || old.pace.has_ended);
        Some(Self {
            seen: shown.seen.take()?,
            settings: shown.settings.clone(),
            last_edit: 0,
            first_serial: shown.serial,
            analysed: 0,
            scales: about.scales,
            doubts: Vec::new(),
            history: Vec::new(),
            track: Vec::new(),
            pace: Pace::new(&about, plays, steps_per_frame),
            camera: same_view.map_or(camera, |old| old.camera),
            view: same_view.map_or(&about.view, |old| &old.view).clone(),
            choices: old.as_ref().map_or_else(|| Choices::new(&about, &scale), |old| old.choices),
            scale,
            script: Script::default(),
            gesture: None,
            selected: None,
            collision: None,
            grains: about.start.bodies.len(),
            about,
            shown,
        })
    }

    pub fn show(&mut self, mut shown: Shown) {
        if shown.step < self.shown.step {
            self.pace.go_back();
            self.collision = None;
        }
        self.seen = shown.seen.take().unwrap_or_else(|| self.seen.clone());
        self.shown = shown;
        self.select(self.selected);
    }

    pub fn select(&mut self, id: Option<u32>) {
        let (body, step) = (id.and_then(|id| self.body(id)).copied(), self.state().progress.step);
        self.selected = body.map(|body| body.id);
        self.track.retain(|(_, old)| Some(old.id) == self.selected);
        body.into_iter().for_each(|body| extend(&mut self.track, step, body));
    }

    pub fn state(&self) -> &State {
        self.seen.state()
    }

    pub fn body(&self, id: u32) -> Option<&Body> {
        self.state().body(id)
    }

    pub fn is_small(&self) -> bool {
        self.state().bodies.len() <= SMALL_WORLD
    }

    pub fn is_curvy(&self) -> bool {
        self.settings.rules().pucks().is_some()
    }

    pub fn has(&self, kind: fn(&Force) -> bool) -> bool {
        self.settings.forces.iter().any(kind)
    }

    /// Changes the rules, here at once and in the simulation between two steps.
    pub fn edit(&mut self, link: &mut Link, edit: impl FnOnce(&mut Settings)) {
        self.build(link, edit, None);
    }

    /// The same, and then makes one more edit. If that is refused, so is the first.
    pub fn build(&mut self, link: &mut Link, laws: impl FnOnce(&mut Settings), more: Option<Edit>) {
        let old = self.settings.clone();
        laws(&mut self.settings);
        let edits: Vec<_> = (self.settings != old)
            .then(|| Edit::Laws(self.settings.clone()))
            .into_iter()
            .chain(more)
            .collect();
        if !edits.is_empty() {
            self.last_edit = link.change(Command::Edit(edits));
            if self.shown.step > 0 {
                self.pace.run_on();
            }
        }
    }

    pub fn make(&mut self, link: &mut Link, edit: Edit) {
        self.build(link, |_| (), Some(edit));
    }

    /// Takes the simulation's rules, once it has heard every edit.
    pub fn catch_up(&mut self, link: &Link) {
        if link.has_obeyed(self.last_edit) {
            self.settings.clone_from(&self.shown.settings);
        }
    }

    pub fn lens(&self) -> Lens {
        let Choices { pyramid, hash, bins, stop_at_collisions, forces, .. } = self.choices;
        Lens {
            bodies: hash || bins || self.selected.is_some() || self.view.circles,
            pyramid,
            collisions: stop_at_collisions && self.is_curvy(),
            // Each force is summed for the whole world.
            forces_on: self.selected.filter(|_| forces && (self.is_small() || !self.pace.is_playing)),
        }
    }

    pub fn add_analysis(&mut self, analysis: Analysis) {
        extend(
            &mut self.history,
            analysis.step,
            [analysis.kinetic, analysis.potential, analysis.clumps as f64],
        );
        // Crowding is measured against the start, and the scale of speeds shrinks slowly, so that colours
        // follow the bodies rather than the scales.
        let (mut new, old) = (analysis.scales, self.scales);
        new.speeds = [new.speeds[0].min(old.speeds[0]), new.speeds[1].max(0.9 * old.speeds[1])];
        new.spacing = if self.about.start.bodies.is_empty() { self.scale.length } else { old.spacing };
        (self.scales, self.analysed) = (new, analysis.serial);
        self.doubts = analysis.doubts;
    }

    /// What the window shows, as the library would draw it.
    pub fn picture_view(&self) -> View {
        let mut view = self.view.clone();
        self.camera.aim(&mut view);
        view.width = 1600;
        view.height = None;
        view
    }
}
