//! The tools, and their options.

use eframe::egui::{Slider, Ui};
use motes::glam::DVec3;
use motes::{Collisions, Settings};
use motes_core::declare::Sign;

use super::{choose, declared};
use crate::forces::is_electric;
use crate::stage::{Stage, Study};
use crate::theme::{self, heading};
use crate::tool::Tool;
use crate::worker::Link;

pub fn show(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    use Tool::*;
    let (is_curvy, is_charged, is_flat) = (stage.is_curvy(), stage.has(is_electric), stage.camera.flat);
    let suits = |tool: &Tool| match tool {
        Shoot | Study => is_curvy,
        Throw | Solid => !is_curvy,
        Voltmeter => is_charged,
        Wall => is_flat && !is_curvy,
        _ => true,
    };
    let tool = &mut stage.choices.tool;
    *tool = Some(*tool).filter(suits).unwrap_or(Move);
    for (name, tools) in [
        ("Handle", &[Move, Throw, Shoot, Stir, Erase, Voltmeter, Study][..]),
        ("Add", &[Body, Grains, Solid, Wall, Positive, Negative, MetalBox, MetalBall]),
    ] {
        if !theme::is_narrow(ui) {
            heading(ui, name);
        }
        ui.horizontal_wrapped(|ui| {
            choose(ui, tool, tools.iter().copied().filter(suits).map(|tool| (tool, tool.name())))
        });
    }
    ui.add_space(4.0);
    options(ui, stage, link);
}

fn options(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let (choices, scale) = (&mut stage.choices, stage.scale);
    let tool = choices.tool;
    if tool.is_brush() {
        ui.add(Slider::new(&mut choices.brush_radius, 10.0..=200.0).integer().text("Size"));
    }
    if matches!(tool, Tool::Body | Tool::Solid | Tool::Positive | Tool::Negative) {
        ui.horizontal(|ui| {
            let numbers = [("mass", &mut choices.mass), ("radius", &mut choices.radius)];
            let count =
                usize::from(tool == Tool::Body) + usize::from(matches!(tool, Tool::Body | Tool::Solid));
            for (name, value) in numbers.into_iter().take(count) {
                ui.weak(name);
                declared::number(ui, &format!("new {name}"), value, 1.0, Sign::Positive);
            }
            ui.checkbox(&mut choices.fixed, "Fixed").on_hover_text("No force moves it");
        });
    }
    match tool {
        Tool::MetalBox | Tool::MetalBall => {
            ui.checkbox(&mut choices.fills_metal, "Fill it with neutral pairs");
            ui.weak("A charge nearby then pulls them apart. They bring Coulomb's law, and drag as the metal's resistance.");
        }
        Tool::Shoot => {
            ui.add(Slider::new(&mut choices.bend, -300.0..=300.0).integer().suffix("°").text("Bend"));
            ui.checkbox(&mut choices.stop_at_collisions, "Stop at each collision, and show it");
        }
        Tool::Voltmeter => {
            let center = stage.camera.center;
            choices.leads.get_or_insert([2.0, -2.0].map(|side| center + side * scale.length * DVec3::Y));
            if ui.button("Put it away").clicked() {
                (choices.leads, choices.tool) = (None, Tool::Move);
            }
        }
        Tool::Study => {
            pucks(ui, &mut choices.study);
            stage.edit(link, |Settings { collisions, .. }| {
                if let Some(Collisions::Curvy(rules)) = collisions {
                    declared::fields(ui, "curvy", rules, &scale);
                }
            });
        }
        _ => {}
    }
}

fn pucks(ui: &mut Ui, study: &mut Study) {
    for (side, name) in ["Blue", "Orange"].into_iter().enumerate() {
        ui.add(Slider::new(&mut study.speeds[side], 0.0..=1.5).text(format!("{name} speed")));
        ui.add(
            Slider::new(&mut study.headings[side], -180.0..=180.0)
                .integer()
                .suffix("°")
                .text(format!("{name} heading")),
        );
        ui.add(Slider::new(&mut study.turns[side], -1.0..=1.0).text(format!("{name} turn rate")));
    }
}
