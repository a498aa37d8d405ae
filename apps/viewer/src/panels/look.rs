//! Colours, trails, the end of a scene, and the structures inside the engine.

use eframe::egui::{Slider, SliderClamping, Ui};
use motes::Force;
use motes::picture::Colouring;

use super::choose;
use crate::camera::Camera;
use crate::forces::is_electric;
use crate::pace::AtEnd;
use crate::stage::Stage;
use crate::theme::{self, heading};

pub fn show(ui: &mut Ui, stage: &mut Stage) {
    heading(ui, "Colour by");
    let (electric, curvy, view) = (stage.has(is_electric), stage.is_curvy(), &mut stage.view);
    let colours = [
        (Colouring::Density, "Density"),
        (Colouring::Speed, "Speed"),
        (Colouring::Mass, "Mass"),
        (Colouring::Charge, "Charge"),
        (Colouring::Clump, "Clump"),
        (Colouring::Kind, "Kind"),
    ];
    let turning = curvy.then_some((Colouring::Spin, "Turning"));
    ui.horizontal_wrapped(|ui| choose(ui, &mut view.colour, colours.into_iter().chain(turning)));
    ui.horizontal(|ui| {
        let mut trails = view.trails > 0;
        if ui.checkbox(&mut trails, "Trails").changed() {
            view.trails = if trails { stage.about.view.trails.max(60) } else { 0 };
        }
        if electric {
            ui.checkbox(&mut view.field, "Field");
        }
        if curvy {
            ui.checkbox(&mut view.circles, "Circles");
        }
        if ui.button("Recentre").clicked() {
            stage.camera = Camera::new(&stage.about);
        }
    });
    let brightness = Slider::new(&mut view.exposure, 0.1..=10.0).clamping(SliderClamping::Edits);
    ui.add(brightness.logarithmic(true).text("Brightness"));
    if stage.pace.end.is_some() {
        heading(ui, "At the scene's end");
        let endings = [(AtEnd::Stop, "Stop"), (AtEnd::Loop, "Loop"), (AtEnd::GoOn, "Keep going")];
        ui.horizontal(|ui| choose(ui, &mut stage.pace.at_end, endings));
    }
    structures(ui, stage);
}

fn structures(ui: &mut Ui, stage: &mut Stage) {
    let pyramid = stage.has(|force| matches!(force, Force::Mutual(_)));
    let (hash, bins) = (stage.scales.largest_radius > 0.0, stage.settings.rules().solids().is_some());
    let choices = &mut stage.choices;
    if !(pyramid || hash || bins) {
        return;
    }
    heading(ui, "Inside the engine");
    ui.horizontal(|ui| {
        for (offered, value, name, help) in [
            (pyramid, &mut choices.pyramid, "Pyramid", "The cells that stand in for distant bodies"),
            (hash, &mut choices.hash, "Hash cells", "How a body at the cursor finds those that touch it"),
            (bins, &mut choices.bins, "Bins", "The bins that a solid spans and sweeps"),
        ] {
            if offered {
                ui.checkbox(value, name).on_hover_text(help);
            }
        }
    });
    if pyramid && choices.pyramid {
        ui.add(Slider::new(&mut choices.pyramid_depth, 0..=24).text("Depth"));
    }
    if hash && choices.hash {
        let size = Slider::new(&mut choices.table_bits, 2..=22).text("Table size");
        let size = size.custom_formatter(|bits, _| theme::grouped(bits.exp2() as u64));
        ui.add(size.custom_parser(|text| {
            text.replace(',', "").parse().ok().map(|size: f64| size.max(1.0).log2().round())
        }));
    }
}
