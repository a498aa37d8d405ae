//! The controls that change a world's laws.

use eframe::egui::{Slider, SliderClamping, Ui};
use motes::glam::DVec3;
use motes::{Floor, Force, Plummer, Settings, Softening, Spline};

use super::{choose, heading};
use crate::forces::{is_contact, is_gravity};
use crate::stage::Stage;
use crate::theme;
use crate::worker::{Command, Link};

pub fn show(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    if stage.is_curvy() {
        ui.checkbox(&mut stage.choices.stop_at_collisions, "Stop at each collision, and show it");
    }
    let had = |kind: fn(&Force) -> bool| stage.about.settings.forces.iter().any(kind);
    let (gravity, contact) = (had(is_gravity), had(is_contact));
    let dust = gravity && contact;
    let softened = stage.settings.forces.iter().position(|&(mut force)| softening_of(&mut force).is_some());
    if contact || softened.is_some() {
        heading(ui, "Laws");
    }
    if dust {
        laws(ui, stage, link);
    }
    if gravity && stage.about.resizable && stage.about.start.bodies.len() >= 1000
        || dust && stage.about.resizable
    {
        grains(ui, stage, link);
    }
    if contact {
        stickiness(ui, stage, link);
    }
    if let Some(index) = softened.filter(|_| !dust) {
        softening(ui, stage, link, index);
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
        link.send(Command::Open(stage.about.source.with_count(stage.grains)));
        if stage.settings.forces != stage.about.settings.forces {
            let (laws, dimensions) =
                ([stage.has(is_gravity), stage.has(is_contact)], stage.state().dimensions);
            let changed = damping(&stage.settings).filter(|&now| Some(now) != damping(&stage.about.settings));
            link.send(Command::Edit(Box::new(move |settings| {
                switch_laws(settings, &[], laws);
                changed.into_iter().for_each(|value| set_damping(settings, value, settings.dt, dimensions));
            })));
        }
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

fn softening_of(force: &mut Force) -> Option<&mut Softening> {
    match force {
        Force::Attractor(law) => Some(&mut law.softening),
        Force::Mutual(law) => Some(&mut law.softening),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kernel {
    None,
    Floor,
    Plummer,
    Spline,
}

/// A softening's kind, length and ceiling.
fn parts(force: Option<&Force>) -> (Kernel, Option<f64>, Option<f64>) {
    match force.copied().as_mut().and_then(softening_of) {
        Some(Softening::Floor(law)) => (Kernel::Floor, Some(law.length), law.ceiling),
        Some(Softening::Plummer(law)) => (Kernel::Plummer, Some(law.length), None),
        Some(Softening::Spline(law)) => (Kernel::Spline, Some(law.length), None),
        _ => (Kernel::None, None, None),
    }
}

fn softening(ui: &mut Ui, stage: &mut Stage, link: &mut Link, index: usize) {
    let (mut kernel, length, ceiling) = parts(stage.settings.forces.get(index));
    let usual =
        parts(stage.about.settings.forces.get(index)).1.unwrap_or(0.2 * stage.scales.spacing.max(1e-6));
    let mut length = length.unwrap_or(usual);
    let kernels = [
        (Kernel::None, "None"),
        (Kernel::Floor, "Floor"),
        (Kernel::Plummer, "Plummer"),
        (Kernel::Spline, "Spline"),
    ];
    let slider = Slider::new(&mut length, usual / 16.0..=usual * 8.0)
        .clamping(SliderClamping::Edits)
        .logarithmic(true);
    let slid = ui.add_enabled(kernel != Kernel::None, slider.text("Softening")).changed();
    if ui.horizontal(|ui| choose(ui, &mut kernel, kernels)).inner || slid {
        let new = match kernel {
            Kernel::None => Softening::None,
            Kernel::Floor => Softening::Floor(Floor::new(length, ceiling.map(|ceiling| ceiling.max(length)))),
            Kernel::Plummer => Softening::Plummer(Plummer::new(length)),
            Kernel::Spline => Softening::Spline(Spline::new(length)),
        };
        stage.edit(link, move |settings| {
            settings.forces.get_mut(index).and_then(softening_of).into_iter().for_each(|old| *old = new);
        });
    }
}
