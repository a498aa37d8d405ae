//! The scene's text.

use eframe::egui::{Button, FontId, ScrollArea, TextBuffer, TextEdit, Ui};

use crate::stage::Stage;
use crate::theme;
use crate::worker::{Command, Link};

pub fn show(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let (script, edition) = (&mut stage.script, Some(stage.shown.edition));
    if script.edition != edition && stage.gesture.is_none() {
        script.edition = edition;
        link.send(Command::Describe(stage.view.clone()));
    }
    let original = match script.original.clone() {
        Some(Ok(original)) => original,
        other => return drop(ui.weak(other.and_then(Result::err).unwrap_or_default())),
    };
    ui.horizontal(|ui| {
        let is_changed = script.is_changed();
        if ui.add_enabled(is_changed, Button::new("Apply").selected(is_changed)).clicked() {
            link.send(Command::Rewrite(script.text.clone()));
        }
        if ui.add_enabled(is_changed, Button::new("Discard")).clicked() {
            script.text = original;
        }
        ui.weak("The world then starts again.");
    });
    let mut unwrapped = |ui: &Ui, text: &dyn TextBuffer, _width| {
        ui.painter().layout_no_wrap(text.as_str().into(), FontId::monospace(12.0), theme::INK)
    };
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let editor = TextEdit::multiline(&mut script.text).code_editor().layouter(&mut unwrapped);
        ui.add(editor.min_size(ui.available_size())).accessible_name("Scene text");
    });
}
