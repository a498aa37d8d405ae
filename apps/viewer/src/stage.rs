//! All that the window knows of the open world, and how the user has chosen to see it.

use motes::picture::View;
use motes::{Collisions, CurvyCollision, Force, Settings, State};

use crate::camera::Camera;
use crate::tool::{Gesture, Tool};
use crate::worker::{About, Analysis, Command, Lens, Link, Scales, Shown};

/// A plot keeps at most this many points, and drops every other one to make room.
const MOST_POINTS: usize = 600;

pub struct Stage {
    pub about: About,
    pub shown: Shown,
    /// The rules with the user's latest edits, which the simulation may not have heard yet.
    pub settings: Settings,
    last_edit: u64,
    pub first_serial: u64,
    /// The serial of the latest analysis.
    pub analysed: u64,
    pub scales: Scales,
    /// The step, the energy and the number of clumps.
    pub history: Vec<[f64; 3]>,
    pub camera: Camera,
    pub view: View,
    pub choices: Choices,
    pub gesture: Option<Gesture>,
    pub selected: Option<u32>,
    pub collision: Option<Box<CurvyCollision>>,
    /// The value of the slider for grains, which takes effect when it is let go.
    pub grains: usize,
}

/// What is kept when the same world starts again.
#[derive(Clone, Copy)]
pub struct Choices {
    pub tool: Tool,
    /// In the window's points.
    pub spoon_radius: f32,
    /// In degrees: how far a shot turns between the puck and the cursor.
    pub bend: f64,
    pub stop_at_collisions: bool,
    pub pyramid: bool,
    pub pyramid_depth: usize,
    pub hash: bool,
    pub table_bits: u32,
    pub bins: bool,
}

impl Stage {
    pub fn new(about: About, shown: Shown, old: Option<Stage>) -> Self {
        let old = old.filter(|_| about.again);
        let grains = about.start.bodies.len();
        let choices = Choices {
            tool: Tool::offered(&about)[0],
            spoon_radius: 56.0,
            bend: 70.0,
            stop_at_collisions: false,
            pyramid: false,
            pyramid_depth: 12,
            hash: false,
            table_bits: (grains / 16).next_power_of_two().ilog2().max(4),
            bins: false,
        };
        let tool_remains = |old: &&Stage| Tool::offered(&about).contains(&old.choices.tool);
        let same_view = old
            .as_ref()
            .filter(|old| old.about.view == about.view && old.camera.flat == (about.start.dimensions == 2));
        Self {
            settings: shown.settings.clone(),
            last_edit: 0,
            first_serial: shown.serial,
            analysed: 0,
            scales: about.scales,
            history: Vec::new(),
            camera: same_view.map_or_else(|| Camera::new(&about), |old| old.camera),
            view: same_view.map_or(&about.view, |old| &old.view).clone(),
            choices: old.as_ref().filter(tool_remains).map_or(choices, |old| old.choices),
            gesture: None,
            selected: None,
            collision: None,
            grains,
            about,
            shown,
        }
    }

    pub fn state(&self) -> &State {
        self.shown.seen.state()
    }

    pub fn is_curvy(&self) -> bool {
        matches!(self.settings.collisions, Some(Collisions::Curvy(_)))
    }

    pub fn has(&self, kind: fn(&Force) -> bool) -> bool {
        self.settings.forces.iter().any(kind)
    }

    /// Changes the rules, here at once and in the simulation between two steps.
    pub fn edit(&mut self, link: &mut Link, edit: impl Fn(&mut Settings) + Send + 'static) {
        edit(&mut self.settings);
        self.last_edit = link.send(Command::Edit(Box::new(edit)));
    }

    /// Takes the simulation's rules, once it has heard every edit.
    pub fn catch_up(&mut self, link: &Link) {
        if link.has_obeyed(self.last_edit) {
            self.settings.clone_from(&self.shown.settings);
        }
    }

    pub fn lens(&self) -> Lens {
        let Choices { pyramid, hash, bins, stop_at_collisions, .. } = self.choices;
        let bodies = hash || bins || self.selected.is_some() || self.view.circles;
        Lens { bodies, pyramid, collisions: stop_at_collisions && self.is_curvy() }
    }

    pub fn add_analysis(&mut self, analysis: &Analysis) {
        let step = analysis.step as f64;
        self.history.retain(|point| point[0] < step);
        if self.history.len() >= MOST_POINTS {
            self.history = self.history.iter().copied().step_by(2).collect();
        }
        self.history.push([step, analysis.energy, analysis.clumps as f64]);
        // Crowding is measured against the start, and the scale of speeds shrinks slowly, so that colours
        // follow the bodies rather than the scales.
        let (mut new, old) = (analysis.scales, self.scales);
        new.speeds = [new.speeds[0].min(old.speeds[0]), new.speeds[1].max(0.9 * old.speeds[1])];
        self.scales = Scales { spacing: old.spacing, ..new };
        self.analysed = analysis.serial;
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
