//! Adding, changing and removing any law.

use eframe::egui::{self, CollapsingHeader, RichText, TextEdit, Ui};
use motes::{Body, Error, Force, Formula, Settings};
use motes_core::declare::{Choice, Declared, Dimension, Field, Sign};
use motes_core::formula::Role;

use super::{declared, knobs};
use crate::scale::Scale;
use crate::stage::Stage;
use crate::theme::{self, heading};
use crate::worker::{Link, SMALL_WORLD};

/// A longer list is left to the scene's text.
const MOST_LISTED: usize = 32;

pub fn show(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    knobs::show(ui, stage, link);
    let scale = &stage.scale.clone();
    let heaviest = stage.state().bodies.iter().take(SMALL_WORLD).map(Body::active_mass).fold(0.0, f64::max);
    stage.edit(link, |settings| {
        heading(ui, "Forces");
        ui.menu_button("Add a force", |ui| add(ui, settings, scale, heaviest));
        let is_short = settings.forces.len() <= 4;
        let removed =
            (0..settings.forces.len()).filter(|&index| force(ui, settings, index, is_short, scale)).last();
        removed.into_iter().for_each(|index| settings.replace_force(index, None));
        heading(ui, "World");
        world(ui, settings, scale);
    });
}

fn add(ui: &mut Ui, settings: &mut Settings, scale: &Scale, heaviest: f64) {
    let (energy, length) = (scale.of(1.0, Dimension::FORCE) * scale.length, scale.length);
    let spring = [("k", energy / (length * length))];
    let formulas = [
        ("formula for a force", Formula::force(&["-k * y", "k * x", "0"][..scale.dimensions], &spring)),
        ("formula for an energy", Formula::potential("k * (x^2 + y^2) / 2", &spring)),
        (
            "formula for a pair",
            Formula::pair("k * (r - rest)^2 / 2", 2.0 * length, &[spring[0], ("rest", length)]),
        ),
    ];
    egui::ScrollArea::vertical().show(ui, |ui| {
        for word in Force::BLANK.variants().iter().map(|variant| variant.word) {
            let force = if word == "gravity" { scale.round_star(heaviest) } else { *scale }.force(word);
            if !matches!(force, Force::Formula(_) | Force::Pair(_)) && ui.button(word).clicked() {
                settings.forces.push(force);
            }
        }
        for (name, formula) in formulas {
            if ui.button(name).clicked() {
                formula.iter().for_each(|formula| settings.add_formula(formula));
            }
        }
    });
}

/// Says whether it is to be removed.
fn force(ui: &mut Ui, settings: &mut Settings, index: usize, is_open: bool, scale: &Scale) -> bool {
    let name = settings.forces[index].name();
    let id = ui.make_persistent_id((name, index));
    let header = egui::collapsing_header::CollapsingState::load_with_default_open(ui.ctx(), id, is_open)
        .show_header(ui, |ui| {
            ui.label(RichText::new(name).color(egui::Color32::WHITE));
            let remove =
                |ui: &mut Ui| ui.button("Remove").accessible_name(format!("Remove {name}")).clicked();
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), remove).inner
        });
    let (_, header, _) = header.body(|ui| {
        formula(ui, settings, index);
        settings.forces[index]
            .content()
            .into_iter()
            .for_each(|content| declared::fields(ui, name, content, scale));
    });
    header.inner
}

fn formula(ui: &mut Ui, settings: &mut Settings, index: usize) {
    let Some((role, texts)) = settings.formula_texts(index) else { return };
    // What is typed stays here for as long as it has a mistake in it.
    let id = ui.make_persistent_id(&texts);
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| texts.clone());
    let (mut is_done, names) = (
        false,
        if texts.len() > 1 {
            ["along x", "along y", "along z"]
        } else {
            [if role == Role::MagneticField { "field" } else { "energy" }; 3]
        },
    );
    for (text, name) in typed.iter_mut().zip(names) {
        let field = TextEdit::singleline(text).font(egui::TextStyle::Monospace);
        let help = "It may use x, y, z, t, mass, charge and the numbers below. That of a pair uses r.";
        is_done |= declared::row(ui, name, help, |ui| {
            ui.add(field).accessible_name(format!("formula {name}")).lost_focus()
        });
    }
    for (name, mut value) in settings.parameters(index) {
        declared::row(ui, &name, "A number of the formula.", |ui| {
            declared::number(ui, &format!("formula {name}"), &mut value, 0.1, Sign::Any)
        });
        settings.parameter_mut(index, &name).into_iter().for_each(|old| *old = value);
    }
    match (typed != texts).then(|| compile(settings, index, role, &typed)) {
        Some(Ok(formula)) if is_done => {
            settings.replace_force(index, Some(&formula));
            typed = texts;
        }
        Some(Err(mistake)) => {
            drop(ui.label(RichText::new(mistake.to_string()).monospace().color(theme::RED)))
        }
        _ => {}
    }
    ui.data_mut(|data| data.insert_temp(id, typed));
}

fn compile(settings: &Settings, index: usize, role: Role, texts: &[String]) -> Result<Formula, Error> {
    let (texts, parameters) = (Vec::from_iter(texts.iter().map(String::as_str)), settings.parameters(index));
    let parameters: Vec<_> = parameters.iter().map(|(name, value)| (name.as_str(), *value)).collect();
    match (settings.forces[index], role) {
        (Force::Pair(law), _) => Formula::pair(texts[0], law.cutoff, &parameters),
        (_, Role::Force) => Formula::force(&texts, &parameters),
        (_, Role::MagneticField) => Formula::magnetic_field(&texts, &parameters),
        _ => Formula::potential(texts[0], &parameters),
    }
}

fn world(ui: &mut Ui, settings: &mut Settings, scale: &Scale) {
    let plain = |key, help| Field::plain(help).named(0, key);
    let distance = Field::of(Dimension::LENGTH, "Bodies this far from the origin are removed.").positive();
    let step = Field::of(Dimension::TIME, "The length of a step.");
    let step = if settings.dt > 0.0 { step.positive() } else { step };
    for (field, slot) in [
        (step.named(0, "dt"), settings.dt.slot()),
        (plain("integrator", "When in a step the bodies move."), settings.integrator.slot()),
        (plain("arena", "Walls round everything."), settings.arena.slot()),
        (plain("boundary", "A box that wraps."), settings.boundary.slot()),
        (plain("collisions", "What bodies do when they meet."), settings.collisions.slot()),
        (distance.named(0, "escape"), settings.escape.slot()),
    ] {
        declared::field(ui, "world", &field, slot, scale);
    }
    list(ui, "charges", std::slice::from_mut(&mut settings.charges), scale);
    list(ui, "conductor", &mut settings.conductors, scale);
    list(ui, "wall", &mut settings.walls, scale);
    list(ui, "emitter", &mut settings.emitters, scale);
}

fn list(ui: &mut Ui, noun: &str, items: &mut [impl Declared], scale: &Scale) {
    let is_alone = items.len() == 1;
    for (index, item) in items.iter_mut().enumerate().take(MOST_LISTED) {
        let name = if is_alone { noun.into() } else { format!("{noun} {index}") };
        CollapsingHeader::new(&name)
            .show(ui, |ui| declared::field(ui, &name, &Field::UNLISTED, item.slot(), scale));
    }
}
