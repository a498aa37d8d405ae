//! The panel beside the world, or below it on a phone.

mod body;
mod build;
mod declared;
mod knobs;
mod laws;
mod look;
mod measure;
pub mod run;
mod text;

use eframe::egui::{self, RichText, Ui};

use crate::stage::{Stage, Tab};
use crate::theme;
use crate::worker::Link;

const TABS: [(Tab, &str); 6] = [
    (Tab::Build, "Build"),
    (Tab::Laws, "Laws"),
    (Tab::Look, "Look"),
    (Tab::Measure, "Measure"),
    (Tab::Text, "Text"),
    (Tab::Run, "Run"),
];

pub fn side(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    title(ui, stage);
    ui.horizontal(|ui| choose(ui, &mut stage.choices.tab, TABS.into_iter().filter(|tab| tab.0 != Tab::Run)));
    ui.separator();
    content(ui, stage, link);
}

/// A tap on the open tab folds it away.
pub fn sheet(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let choices = &mut stage.choices;
    ui.horizontal(|ui| {
        let mut open = choices.is_unfolded.then_some(choices.tab);
        ui.spacing_mut().item_spacing.x = 4.0;
        for (tab, name) in TABS {
            if ui.add(egui::Button::new(name).selected(open == Some(tab))).clicked() {
                open = Some(tab).filter(|_| open != Some(tab));
                (choices.tab, choices.is_unfolded) = (tab, open.is_some());
            }
        }
    });
    if choices.is_unfolded {
        ui.separator();
        content(ui, stage, link);
    } else {
        ui.add(egui::Label::new(RichText::new(&stage.about.description).weak()).wrap());
    }
}

fn title(ui: &mut Ui, stage: &Stage) {
    ui.label(RichText::new(&stage.about.name).size(19.0).color(egui::Color32::WHITE));
    if !stage.about.description.is_empty() {
        ui.weak(&stage.about.description);
    }
}

fn content(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    if stage.choices.tab == Tab::Text {
        return text::show(ui, stage, link);
    }
    egui::ScrollArea::vertical().id_salt(stage.choices.tab as u8).auto_shrink(false).show(ui, |ui| {
        match stage.choices.tab {
            Tab::Laws => laws::show(ui, stage, link),
            Tab::Look => look::show(ui, stage),
            Tab::Measure => measure::show(ui, stage),
            Tab::Run if theme::is_narrow(ui) => {
                title(ui, stage);
                run::all(ui, stage, link);
            }
            // A phone has room for only the first.
            _ if theme::is_narrow(ui) => {
                body::show(ui, stage, link);
                build::show(ui, stage, link);
            }
            _ => {
                build::show(ui, stage, link);
                body::show(ui, stage, link);
            }
        }
        if matches!(stage.choices.tab, Tab::Build | Tab::Laws) {
            stage.doubts.iter().for_each(|doubt| drop(ui.colored_label(theme::AMBER, doubt)));
        }
    });
}

/// A row of buttons of which one is chosen. Says whether the user chose another.
fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, &'static str)>,
) -> bool {
    let (old, gap) = (*value, std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 4.0));
    for (option, name) in options {
        if ui.add(egui::Button::new(name).selected(option == old)).clicked() {
            *value = option;
        }
    }
    ui.spacing_mut().item_spacing.x = gap;
    *value != old
}
