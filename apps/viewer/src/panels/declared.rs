//! Controls for any declared value. They name no law and no field.

use eframe::egui::{self, ComboBox, DragValue, Ui, vec2};
use motes::{Body, Column};
use motes_core::declare::{self, Choice, Field, Sign, Slot, Structure, Values};

use crate::scale::{Scale, rounded};

const LABEL_WIDTH: f32 = 78.0;

pub fn row<R>(ui: &mut Ui, name: &str, help: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.weak(name).on_hover_text(help);
        });
        controls(ui)
    };
    ui.horizontal(row).inner
}

/// A number to drag or to type. `unit` is a size that it might have. `name` is for screen readers.
pub fn number(ui: &mut Ui, name: &str, value: &mut f64, unit: f64, sign: Sign) {
    let (range, speed) = match sign {
        Sign::Any => (f64::MIN..=f64::MAX, value.abs().max(unit)),
        Sign::Share => (0.0..=1.0, 0.5),
        Sign::NotNegative => (0.0..=f64::MAX, value.max(unit)),
        Sign::Positive => (0.0..=f64::MAX, *value),
    };
    let write = |value: f64, _| match rounded(value, 5) {
        short if short == 0.0 || (1e-4..1e7).contains(&short.abs()) => short.to_string(),
        short => format!("{short:e}"),
    };
    let mut edited = *value;
    let control = DragValue::new(&mut edited).range(range).clamp_existing_to_range(false).speed(0.01 * speed);
    ui.add(control.custom_formatter(write).update_while_editing(false)).accessible_name(name);
    // A click in and out again would otherwise round it.
    if edited != rounded(*value, 5) {
        *value = edited;
    }
}

/// One field with its key. `owner` is what has it.
pub fn field(ui: &mut Ui, owner: &str, field: &Field, slot: Slot<'_>, scale: &Scale) {
    let (name, unit) = (format!("{owner} {}", field.key), scale.of(1.0, field.dimension));
    let (key, help) = (field.key, field.help);
    match slot {
        Slot::Number(value) => row(ui, key, help, |ui| number(ui, &name, value, unit, field.sign)),
        Slot::Vector(vector) => row(ui, key, help, |ui| {
            for axis in if field.axial && scale.dimensions == 2 { 2..3 } else { 0..scale.dimensions } {
                number(ui, &format!("{name} {}", ["x", "y", "z"][axis]), &mut vector[axis], unit, field.sign);
            }
        }),
        Slot::Flag(flag) => row(ui, key, help, |ui| drop(ui.checkbox(flag, "").accessible_name(&name))),
        Slot::Whole(whole) => {
            let (mut value, most) = (whole.get(), u64::MAX >> (64 - 8 * whole.size()).max(12));
            let range = u64::from(field.sign == Sign::Positive)..=most;
            row(ui, key, help, |ui| {
                ui.add(DragValue::new(&mut value).range(range).speed(0.1)).accessible_name(&name)
            });
            whole.set(value);
        }
        Slot::Body(body) => columns(ui, owner, body, scale),
        Slot::Optional(option) => {
            let mut is_on = option.content().is_some();
            match ui.checkbox(&mut is_on, key).on_hover_text(help).changed() {
                true if is_on => scale.fill(field, option.fill()),
                true => option.clear(),
                false => {}
            }
            if let Some(content) = option.content() {
                let key = if matches!(content, Slot::Choice(_)) { "type" } else { "value" };
                ui.indent(&name, |ui| self::field(ui, &name, &Field { key, ..*field }, content, scale));
            }
        }
        Slot::Structure(structure) => fields(ui, owner, structure, scale),
        Slot::Choice(choice) => {
            row(ui, key, help, |ui| variant(ui, &name, choice, scale));
            choice.content().into_iter().for_each(|content| fields(ui, &name, content, scale));
        }
    }
}

pub fn fields(ui: &mut Ui, owner: &str, structure: &mut dyn Structure, scale: &Scale) {
    for (index, about) in
        structure.form().fields.iter().enumerate().filter(|(_, field)| !field.key.is_empty())
    {
        field(ui, owner, about, structure.field(index), scale);
    }
}

fn variant(ui: &mut Ui, name: &str, choice: &mut dyn Choice, scale: &Scale) {
    let list = ComboBox::from_id_salt(name).selected_text(choice.chosen().word).show_ui(ui, |ui| {
        for variant in choice.variants() {
            let is_chosen = variant.tag == choice.tag();
            if ui.selectable_label(is_chosen, variant.word).clicked() && !is_chosen {
                choice.choose(variant);
                choice.content().into_iter().for_each(|content| scale.fill_all(content));
            }
        }
    });
    list.response.accessible_name(name);
}

/// The columns that every body has, and any others that this one uses.
pub fn columns(ui: &mut Ui, owner: &str, body: &mut Body, scale: &Scale) {
    let exists = |column: &&declare::Column| Column::ALL[**column as usize].exists_in(scale.dimensions);
    let all: Vec<_> = declare::Column::ALL[1..].iter().filter(exists).copied().collect();
    for group in all.chunk_by(|a, b| a.form().member == b.form().member) {
        let form = group[0].form();
        let is_rare = ["turn", "half", "spin", "push", "tracer"].contains(&form.member);
        if is_rare && group.iter().all(|column| column.get(body) == 0.0) {
            continue;
        }
        row(ui, form.member, form.field.help, |ui| {
            for column in group {
                let (mut value, name) = (column.get(body), format!("{owner} {}", column.form().field.name));
                match form.values {
                    Values::Real => {
                        number(ui, &name, &mut value, scale.of(1.0, form.field.dimension), form.field.sign)
                    }
                    Values::Whole(most) => {
                        drop(ui.add(DragValue::new(&mut value).range(0..=most).max_decimals(0).speed(0.1)))
                    }
                    Values::Flag => {
                        let mut flag = value == 1.0;
                        ui.checkbox(&mut flag, "").accessible_name(&name);
                        value = flag.into();
                    }
                }
                column.set(body, value);
            }
        });
    }
}
