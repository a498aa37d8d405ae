//! The pace, the backend and the hash.

use eframe::egui::{self, RichText, Slider, SliderClamping, Ui};
use motes::BackendKind;

use super::choose;
use crate::pace::STEPS_PER_FRAME;
use crate::stage::Stage;
use crate::theme;
use crate::worker::{Command, Link};

pub fn pace(ui: &mut Ui, stage: &mut Stage) {
    let steps = Slider::new(&mut stage.pace.steps_per_frame, STEPS_PER_FRAME).clamping(SliderClamping::Edits);
    let steps = steps
        .custom_formatter(|steps, _| crate::scale::rounded(steps, 2).to_string())
        .update_while_editing(false);
    ui.add(steps.logarithmic(true).text("Steps per frame"));
}

pub fn backends(ui: &mut Ui, stage: &Stage, link: &mut Link) {
    let mut backend = stage.shown.backend;
    ui.weak("Runs on");
    let options = [(BackendKind::Cpu, "CPU"), (BackendKind::Gpu, "GPU"), (BackendKind::Embedded, "Embedded")];
    if choose(ui, &mut backend, options) {
        link.has_changed = true;
        link.send(Command::MoveTo(backend));
    }
    ui.add(egui::Label::new(RichText::new(&stage.shown.device).weak()).truncate());
}

pub fn facts(stage: &Stage) -> [RichText; 3] {
    let (shown, count) = (&stage.shown, stage.shown.drawing.count());
    let time = shown.step_seconds.map_or("-".into(), |seconds| format!("{:.3}", 1e3 * seconds));
    let facts = [
        format!("hash {} at step {:<5}", shown.sample.hash, shown.sample.step),
        format!("{time:>7} ms a step"),
        format!("{:>7} {}", theme::grouped(count.into()), if count == 1 { "body  " } else { "bodies" }),
    ];
    facts.map(|fact| RichText::new(fact).monospace().weak())
}

pub fn rewind(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let (mut step, label) = (stage.shown.step, ui.label("Rewind"));
    if stage.shown.replaying {
        ui.colored_label(theme::AMBER, "replaying");
    }
    ui.spacing_mut().slider_width = (ui.available_width() - 110.0).max(60.0);
    let slider = Slider::new(&mut step, 0..=stage.shown.last_step.max(1)).show_value(false).smart_aim(false);
    if ui.add(slider).labelled_by(label.id).changed() {
        (stage.pace.is_playing, link.has_changed) = (false, true);
        link.send(Command::Rewind(step));
    }
    ui.monospace(format!("step {step}"));
}

pub fn single_step(stage: &mut Stage, link: &mut Link) {
    stage.pace.has_ended = false;
    set_playing(stage, link, false);
    stage.collision = None;
    link.send(Command::Advance(1));
}

pub fn set_playing(stage: &mut Stage, link: &mut Link, plays: bool) {
    if plays && stage.pace.end.is_some_and(|end| stage.shown.step >= end) {
        stage.pace.run_on();
    }
    if std::mem::replace(&mut stage.pace.is_playing, plays) && !plays {
        link.send(Command::Halt);
    }
}

/// On a phone, all that a wide window has in its bars.
pub(super) fn all(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    ui.horizontal(|ui| {
        pace(ui, stage);
        if ui.button("Step").clicked() {
            single_step(stage, link);
        }
    });
    ui.horizontal(|ui| rewind(ui, stage, link));
    ui.horizontal(|ui| backends(ui, stage, link));
    ui.horizontal_wrapped(|ui| facts(stage).map(|fact| ui.label(fact)));
}
