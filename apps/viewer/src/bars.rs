//! The bars above and below the world, the keys that do the same, messages and dialogs.

use std::path::PathBuf;

use eframe::egui::{self, Align, Align2, Button, Key, Layout, Rect, RichText, Slider, Ui, vec2};
use motes::{BackendKind, Builtin};

use super::Viewer;
use crate::panels::{Dialog, choose};
use crate::theme;
use crate::worker::{Command, Saving, Source};

impl Viewer {
    pub(crate) fn shortcuts(&mut self, ui: &Ui) {
        if let Some(path) =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.open(Source::new(path));
        }
        if self.dialog.is_some() || ui.ctx().egui_wants_keyboard_input() {
            return;
        }
        let [space, period, reset] =
            [Key::Space, Key::Period, Key::R].map(|key| ui.input(|input| input.key_pressed(key)));
        if space {
            self.set_playing(!self.playing);
        }
        if period {
            self.single_step();
        }
        if reset {
            self.link.send(Command::Reset);
        }
    }

    fn open(&mut self, source: Source) {
        self.link.send(Command::Open(source));
        self.set_playing(true);
    }

    fn set_playing(&mut self, playing: bool) {
        self.playing = playing;
        self.frames_left = None;
        if !playing {
            self.link.send(Command::Halt);
        }
    }

    fn single_step(&mut self) {
        if self.playing {
            self.set_playing(false);
        }
        self.stage.iter_mut().for_each(|stage| stage.collision = None);
        self.link.send(Command::Advance(1));
    }

    pub(crate) fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.menu_button("Scenes", |ui| self.scene_menu(ui));
            ui.add_enabled_ui(self.stage.is_some(), |ui| {
                ui.menu_button("Save", |ui| self.save_menu(ui));
                ui.separator();
                let play = Button::new(if self.playing { "Pause" } else { "Play" }).selected(!self.playing);
                if ui.add(play.min_size(vec2(54.0, 0.0))).on_hover_text("Space").clicked() {
                    self.set_playing(!self.playing);
                }
                if ui.button("Step").on_hover_text("Full stop").clicked() {
                    self.single_step();
                }
                if ui.button("Reset").on_hover_text("R").clicked() {
                    self.link.send(Command::Reset);
                }
                ui.separator();
                let steps =
                    Slider::new(&mut self.steps_per_frame, 1..=200).clamping(egui::SliderClamping::Edits);
                ui.add(steps.logarithmic(true).text("Steps per frame"));
                ui.separator();
                self.backends(ui);
            });
        });
    }

    fn scene_menu(&mut self, ui: &mut Ui) {
        for builtin in Builtin::ALL {
            if ui.button(builtin.name).on_hover_ui(|ui| drop(ui.label(builtin.description()))).clicked() {
                self.open(Source::new(builtin.name));
            }
        }
        ui.separator();
        if ui.button("Open a file…").clicked() {
            self.dialog = Some(Dialog::open());
        }
    }

    fn save_menu(&mut self, ui: &mut Ui) {
        let Some(stage) = &self.stage else { return };
        for (name, saving, help) in [
            ("Recording…", Saving::Recording, "All that has happened, for an exact replay"),
            ("Scene…", Saving::Scene(stage.picture_view()), "The present world as the start of a new one"),
            ("Checkpoint…", Saving::Checkpoint, "The present moment, for `motes run --resume`"),
            ("Picture…", Saving::Picture(stage.picture_view()), "This view, 1,600 pixels wide"),
        ] {
            if ui.button(name).on_hover_text(help).clicked() {
                self.dialog = Some(Dialog::save(saving, &stage.about.name, stage.shown.step));
            }
        }
    }

    fn backends(&mut self, ui: &mut Ui) {
        let Some(shown) = self.stage.as_ref().map(|stage| &stage.shown) else { return };
        let mut backend = shown.backend;
        ui.weak("Runs on");
        let options =
            [(BackendKind::Cpu, "CPU"), (BackendKind::Gpu, "GPU"), (BackendKind::Embedded, "Embedded")];
        if choose(ui, &mut backend, options) {
            self.problem = None;
            self.link.send(Command::MoveTo(backend));
        }
        ui.add(egui::Label::new(RichText::new(&shown.device).weak()).truncate());
    }

    pub(crate) fn status_bar(&mut self, ui: &mut Ui) {
        let Some(shown) = self.stage.as_ref().map(|stage| &stage.shown) else {
            ui.weak(if self.problem.is_some() { "No world is open" } else { "Opening…" });
            return;
        };
        let time = shown.step_seconds.map_or("-".into(), |seconds| format!("{:.3}", 1e3 * seconds));
        let facts = [
            format!("hash {} at step {:<5}", shown.sample.hash, shown.sample.step),
            format!("{time:>7} ms a step"),
            format!("{:>7} bodies", theme::grouped(shown.drawing.count().into())),
        ];
        let (mut step, last, replaying) = (shown.step, shown.last_step.max(1), shown.replaying);
        let rewind = |ui: &mut Ui| {
            let label = ui.label("Rewind");
            if replaying {
                ui.colored_label(theme::AMBER, "replaying");
            }
            ui.spacing_mut().slider_width = (ui.available_width() - 110.0).max(60.0);
            let moved = ui
                .add(Slider::new(&mut step, 0..=last).show_value(false).smart_aim(false))
                .labelled_by(label.id);
            ui.monospace(format!("step {step}"));
            moved.changed()
        };
        let row = |ui: &mut Ui| {
            for fact in &facts {
                ui.label(RichText::new(fact).monospace().weak());
                ui.separator();
            }
            ui.with_layout(Layout::left_to_right(Align::Center), rewind).inner
        };
        if ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner {
            self.playing = false;
            self.frames_left = None;
            self.problem = None;
            self.stage.iter_mut().for_each(|stage| stage.collision = None);
            self.link.send(Command::Rewind(step));
        }
    }

    pub(crate) fn messages(&mut self, ui: &Ui, canvas: Rect) {
        let (text, colour) = match (&self.problem, &self.notice) {
            (Some(problem), _) => (problem.to_string(), theme::RED),
            (None, Some(notice)) => (notice.clone(), theme::BLUE),
            (None, None) => return,
        };
        let area = egui::Area::new(ui.make_persistent_id("message"))
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(canvas.center_top() + vec2(0.0, 14.0));
        area.fade_in(false).show(ui.ctx(), |ui| {
            theme::card(colour).show(ui, |ui| {
                ui.set_width((canvas.width() - 80.0).clamp(120.0, 560.0));
                ui.label(text);
                if ui.button("Dismiss").clicked() && self.problem.take().is_none() {
                    self.notice = None;
                }
            });
        });
    }

    pub(crate) fn dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal =
            egui::Modal::new(ui.make_persistent_id("file")).frame(theme::card(theme::WALL).inner_margin(16));
        let response = modal.show(ui.ctx(), |ui| dialog.show(ui));
        let path = PathBuf::from(&dialog.name);
        match (response.inner, dialog.saving.clone()) {
            (Some(true), Some(saving)) => {
                self.problem = None;
                self.link.send(Command::Save(saving, path));
            }
            (Some(true), None) => self.open(Source::new(path)),
            (None, _) if !response.should_close() => self.dialog = Some(dialog),
            _ => {}
        }
    }
}
