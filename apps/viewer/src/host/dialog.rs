//! Asking for the name of a file.

use eframe::egui::{self, Key, Ui};

use crate::theme;
use crate::worker::Saving;

pub struct Dialog {
    /// `None` opens the file.
    pub saving: Option<Saving>,
    pub name: String,
    focused: bool,
}

impl Dialog {
    pub fn open() -> Self {
        Self { saving: None, name: String::new(), focused: false }
    }

    pub fn save(saving: Saving, world: &str, step: u64) -> Self {
        Self { name: saving.name(world, step), saving: Some(saving), focused: false }
    }

    /// Says whether the user has agreed or cancelled.
    pub fn show(&mut self, ui: &mut Ui) -> Option<bool> {
        ui.set_width(460f32.min(ui.ctx().content_rect().width() - 60.0));
        ui.heading(if self.saving.is_some() { "Save as" } else { "Open a scene, a table or a recording" });
        let field = ui.add(egui::TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY));
        let field = field.accessible_name("File name");
        if !std::mem::replace(&mut self.focused, true) {
            field.request_focus();
        }
        ui.weak(format!("Relative to {}", std::env::current_dir().unwrap_or_default().display()));
        let files = self.saving.iter().flat_map(|saving| saving.files(self.name.as_ref()));
        let taken: Vec<_> = files.filter(|file| file.is_file()).collect();
        for file in &taken {
            ui.colored_label(theme::AMBER, format!("{} already exists.", file.display()));
        }
        let verb = match (&self.saving, taken.is_empty()) {
            (None, _) => "Open",
            (Some(_), true) => "Write",
            (Some(_), false) => "Replace",
        };
        let entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && taken.is_empty();
        let buttons = |ui: &mut Ui| {
            let agreed = ui.add(egui::Button::new(verb).selected(true)).clicked() || entered;
            if ui.button("Cancel").clicked() {
                Some(false)
            } else {
                (agreed && !self.name.is_empty()).then_some(true)
            }
        };
        ui.horizontal(buttons).inner
    }
}
