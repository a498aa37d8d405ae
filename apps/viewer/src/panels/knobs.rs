//! Quick controls for dust.

use eframe::egui::{Slider, SliderClamping, Ui};
use motes::glam::DVec3;
use motes::{Force, Settings};

use super::choose;
use crate::forces::{is_contact, is_gravity};
use crate::stage::{Carried, Stage};
use crate::theme;
use crate::worker::{Command, Link};

pub fn show(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let count = stage.about.start.bodies.len();
    if let Some(Carried { laws, damping, .. }) =
        stage.choices.carried.take_if(|carried| carried.count == count)
    {
        let dimensions = stage.scale.dimensions;
        stage.edit(link, |settings| {
            switch_laws(settings, &[], laws);
            damping.into_iter().for_each(|value| set_damping(settings, value, settings.dt, dimensions));
        });
    }
    let had = |kind: fn(&Force) -> bool| stage.about.settings.forces.iter().any(kind);
    let (gravity, dust) = (had(is_gravity), had(is_gravity) && had(is_contact));
    if dust {
        theme::heading(ui, "Dust");
        laws(ui, stage, link);
        stickiness(ui, stage, link);
    }
    if stage.about.resizable && (dust || gravity && count >= 1000) {
        grains(ui, stage, link);
    }
}

fn laws(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let mut wanted = [stage.has(is_gravity), stage.has(is_contact)];
    let options = [([true, false], "Gravity only"), ([false, true], "Contacts only"), ([true, true], "Both")];
    if ui.horizontal(|ui| choose(ui, &mut wanted, options)).inner {
        let all = stage.about.settings.forces.clone();
        stage.edit(link, move |settings| switch_laws(settings, &all, wanted));
    }
}

/// Takes gravity and contacts out, or puts them back where the scene had them.
fn switch_laws(settings: &mut Settings, all: &[Force], wanted: [bool; 2]) {
    for (kind, wanted) in [is_gravity, is_contact].into_iter().zip(wanted) {
        let forces = &mut settings.forces;
        if !wanted {
            forces.retain(|force| !kind(force));
        } else if !forces.iter().any(kind) {
            let missing = all.iter().enumerate().filter(|(_, force)| kind(force));
            missing.for_each(|(place, &force)| forces.insert(place.min(forces.len()), force));
        }
    }
}

fn grains(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let slider =
        Slider::new(&mut stage.grains, 10_000..=150_000).clamping(SliderClamping::Edits).step_by(1000.0);
    let slider = slider.custom_formatter(|count, _| theme::grouped(count as u64));
    let slider = slider.custom_parser(|text| text.replace(',', "").parse().ok()).update_while_editing(false);
    let response = ui.add(slider.text("Grains")).on_hover_text("Starts again with this many");
    let chosen = response.drag_stopped() || response.changed() && !response.dragged();
    if chosen && stage.grains != stage.about.start.bodies.len() {
        link.send(Command::Regrind(stage.grains));
        stage.choices.carried = Some(Carried {
            count: stage.grains,
            laws: [stage.has(is_gravity), stage.has(is_contact)],
            damping: damping(&stage.settings).filter(|&now| Some(now) != damping(&stage.about.settings)),
        });
    }
}

fn damping(settings: &Settings) -> Option<f64> {
    settings
        .forces
        .iter()
        .find_map(|force| if let Force::Contact(law) = force { Some(law.damping) } else { None })
}

fn stickiness(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let (now, first) = (damping(&stage.settings), damping(&stage.about.settings).unwrap_or(0.0));
    let (mut value, dt, dimensions) =
        (now.unwrap_or(first), stage.about.settings.dt, stage.state().dimensions);
    let slider =
        Slider::new(&mut value, 0.0..=first.max(80.0)).clamping(SliderClamping::Edits).text("Stickiness");
    let help = "The damping of a contact. The step is shortened if a heap would be unstable.";
    if ui.add_enabled(now.is_some(), slider).on_hover_text(help).changed() {
        stage.edit(link, move |settings| set_damping(settings, value, dt, dimensions));
    }
}

/// Also takes the longest step up to `dt` that is stable, unless that would displace moving metal.
fn set_damping(settings: &mut Settings, damping: f64, mut dt: f64, dimensions: usize) {
    for force in &mut settings.forces {
        if let Force::Contact(law) = force {
            law.damping = damping;
            dt = dt.min(law.longest_step(dimensions));
        }
    }
    if settings.conductors.iter().all(|metal| metal.velocity == DVec3::ZERO) {
        settings.dt = dt;
    }
}
