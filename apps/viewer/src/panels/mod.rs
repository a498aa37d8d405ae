//! The side panel, and the dialog for files.

mod dialog;
mod knobs;

use eframe::egui::{self, RichText, Slider, Ui};
use motes::picture::Colouring;
use motes::{Collisions, Force};

pub use dialog::Dialog;

use crate::camera::Camera;
use crate::forces::is_electric;
use crate::stage::Stage;
use crate::tool::Tool;
use crate::worker::Link;
use crate::{readouts, theme};

pub fn side(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.label(RichText::new(&stage.about.name).size(19.0).color(egui::Color32::WHITE));
        if !stage.about.description.is_empty() {
            ui.weak(&stage.about.description);
        }
        tools(ui, stage);
        knobs::show(ui, stage, link);
        look(ui, stage);
        structures(ui, stage);
        heading(ui, "Over time");
        readouts::plot(ui, "Energy", &stage.history, 1, theme::AMBER);
        if stage.scales.largest_radius > 0.0 {
            readouts::plot(ui, "Clumps", &stage.history, 2, theme::GREEN);
        }
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.2).color(theme::BLUE));
}

/// A row of buttons of which one is chosen. Says whether the user chose another.
pub fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, &'static str)>,
) -> bool {
    let old = *value;
    ui.scope(|ui| {
        let spacing = ui.spacing_mut();
        spacing.item_spacing.x = 3.0;
        spacing.button_padding.x = 6.0;
        for (option, name) in options {
            if ui.add(egui::Button::new(name).selected(option == old)).clicked() {
                *value = option;
            }
        }
    });
    *value != old
}

fn tools(ui: &mut Ui, stage: &mut Stage) {
    heading(ui, "Hands on");
    let (offered, choices) = (Tool::offered(&stage.about), &mut stage.choices);
    for row in offered.chunks(3) {
        ui.horizontal(|ui| choose(ui, &mut choices.tool, row.iter().map(|&tool| (tool, tool.name()))));
    }
    match choices.tool {
        Tool::Stir => {
            ui.add(Slider::new(&mut choices.spoon_radius, 16.0..=200.0).integer().text("Spoon size"))
        }
        Tool::Shoot => {
            ui.add(Slider::new(&mut choices.bend, -300.0..=300.0).integer().suffix("°").text("Bend"))
        }
        _ => return,
    };
}

fn look(ui: &mut Ui, stage: &mut Stage) {
    heading(ui, "Look");
    let (electric, curvy, view) = (stage.has(is_electric), stage.is_curvy(), &mut stage.view);
    let colours = [
        (Colouring::Density, "Density"),
        (Colouring::Speed, "Speed"),
        (Colouring::Mass, "Mass"),
        (Colouring::Charge, "Charge"),
        (Colouring::Clump, "Clump"),
    ];
    ui.horizontal(|ui| choose(ui, &mut view.colour, colours));
    ui.horizontal(|ui| {
        let mut trails = view.trails > 0;
        if ui.checkbox(&mut trails, "Trails").changed() {
            view.trails = if trails { 60 } else { 0 };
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
    let brightness = Slider::new(&mut view.exposure, 0.1..=10.0).clamping(egui::SliderClamping::Edits);
    ui.add(brightness.logarithmic(true).text("Brightness"));
}

fn structures(ui: &mut Ui, stage: &mut Stage) {
    let pyramid = stage.has(|force| matches!(force, Force::Mutual(_)));
    let (hash, bins) =
        (stage.scales.largest_radius > 0.0, matches!(stage.settings.collisions, Some(Collisions::Solid(_))));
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
