//! The bars round the world, the keys that do the same, and messages.

use eframe::egui::{self, Align, Align2, Button, Key, Layout, Modifiers, Rect, Ui, vec2};

use super::Viewer;
use crate::gallery::Choice;
use crate::host::Host;
use crate::pace::AtEnd;
use crate::panels::{self, run};
use crate::stage::{Stage, Tab};
use crate::theme;
use crate::worker::{Command, Link, Saving};

fn reset(stage: &mut Stage, link: &mut Link) {
    stage.pace.is_playing |= stage.pace.has_ended;
    stage.pace.has_ended = false;
    link.change(Command::Reset);
}

fn undo(stage: &mut Stage, link: &mut Link) {
    (stage.pace.is_playing, link.has_changed) = (false, true);
    link.send(Command::Undo);
}

impl Viewer {
    pub(crate) fn shortcuts(&mut self, ui: &Ui) {
        let is_press = |event: &egui::Event| {
            matches!(
                event,
                egui::Event::PointerButton { pressed: true, .. } | egui::Event::Key { pressed: true, .. }
            )
        };
        self.link.is_fresh |= ui.input(|input| input.events.iter().any(is_press));
        let is_deaf = self.host.has_dialog() || self.gallery.is_open || ui.ctx().egui_wants_keyboard_input();
        let (Some(stage), link) = (self.stage.as_mut().filter(|_| !is_deaf), &mut self.link) else { return };
        let pressed = |modifiers, key| {
            ui.input_mut(|input| input.modifiers.matches_exact(modifiers) && input.key_pressed(key))
        };
        if pressed(Modifiers::NONE, Key::Space) {
            run::set_playing(stage, link, !stage.pace.is_playing);
        }
        if pressed(Modifiers::NONE, Key::Period) {
            run::single_step(stage, link);
        }
        if pressed(Modifiers::NONE, Key::R) {
            reset(stage, link);
        }
        if pressed(Modifiers::COMMAND, Key::Z) {
            undo(stage, link);
        }
    }

    pub(crate) fn top_bar(&mut self, ui: &mut Ui) {
        let is_wide = !theme::is_narrow(ui);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            let name = if self.gallery.is_open && self.stage.is_some() { "Back" } else { "Scenes" };
            if ui.button(name).clicked() {
                self.gallery.is_open = !self.gallery.is_open || self.stage.is_none();
            }
            if ui.button("New").clicked() {
                self.choose(Choice::Blank);
            }
            let (Some(stage), link) = (self.stage.as_mut().filter(|_| !self.gallery.is_open), &mut self.link)
            else {
                return;
            };
            ui.menu_button(Host::SAVE, |ui| save_menu(ui, stage, link, &mut self.host));
            ui.add_space(if is_wide { 12.0 } else { 3.0 });
            let plays = stage.pace.is_playing;
            let play = Button::new(if plays { "Pause" } else { "Play" }).selected(!plays);
            if ui.add(play.min_size(vec2(54.0, 0.0))).on_hover_text("Space").clicked() {
                self.frames_left = None;
                run::set_playing(stage, link, !plays);
            }
            if is_wide && ui.button("Step").on_hover_text("Full stop").clicked() {
                run::single_step(stage, link);
            }
            if ui.button("Reset").on_hover_text("R: back to step 0, with what you built there").clicked() {
                reset(stage, link);
            }
            if ui.add_enabled(stage.shown.can_undo, Button::new("Undo")).on_hover_text("Ctrl-Z").clicked() {
                undo(stage, link);
            }
            if is_wide {
                ui.add_space(12.0);
                run::pace(ui, stage);
                ui.add_space(12.0);
                run::backends(ui, stage, link);
            }
        });
    }

    pub(crate) fn panels(&mut self, ui: &mut Ui) {
        let (status, link) =
            (egui::Panel::bottom("status").frame(theme::bar()).resizable(false), &mut self.link);
        let Some(stage) = &mut self.stage else {
            return drop(status.show(ui, |ui| {
                ui.weak(if self.problem.is_some() { "No world is open" } else { "Opening…" })
            }));
        };
        if theme::is_narrow(ui) {
            let height =
                if stage.choices.is_unfolded { (0.4 * ui.available_height()).max(180.0) } else { 88.0 };
            return drop(status.exact_size(height).show(ui, |ui| panels::sheet(ui, stage, link)));
        }
        let row = |ui: &mut Ui| {
            let room = if ui.available_width() < 900.0 { 1 } else { 3 };
            for fact in run::facts(stage).into_iter().take(room) {
                ui.label(fact);
                ui.separator();
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| run::rewind(ui, stage, link));
        };
        egui::Panel::bottom("bar")
            .frame(theme::bar())
            .show(ui, |ui| ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row)));
        let width =
            if stage.choices.tab == Tab::Text { (0.4 * ui.available_width()).max(310.0) } else { 310.0 };
        let side = egui::Panel::right("side").frame(theme::bar()).resizable(false).exact_size(width);
        side.show(ui, |ui| panels::side(ui, stage, link));
    }

    pub(crate) fn messages(&mut self, ui: &Ui, canvas: Rect) {
        let ended = self.stage.as_mut().filter(|stage| stage.pace.has_ended && !self.gallery.is_open);
        let (text, colour) = match (&self.problem, &self.notice) {
            (Some(problem), _) => (problem.to_string(), theme::RED),
            (None, Some(notice)) => (notice.clone(), theme::BLUE),
            (None, None) => {
                let corner = (Align2::CENTER_BOTTOM, canvas.center_bottom() - vec2(0.0, 44.0));
                return ended
                    .into_iter()
                    .for_each(|stage| card(ui, corner, theme::WALL, |ui| ending(ui, stage, &mut self.link)));
            }
        };
        card(ui, (Align2::CENTER_TOP, canvas.center_top() + vec2(0.0, 40.0)), colour, |ui| {
            ui.set_width((canvas.width() - 60.0).clamp(120.0, 560.0));
            egui::ScrollArea::vertical().max_height(0.5 * canvas.height()).show(ui, |ui| ui.label(text));
            if ui.button("Dismiss").clicked() && self.problem.take().is_none() {
                self.notice = None;
            }
        });
    }
}

fn card(ui: &Ui, (pivot, at): (Align2, egui::Pos2), colour: egui::Color32, content: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(ui.make_persistent_id(pivot)).pivot(pivot).fixed_pos(at).fade_in(false);
    area.show(ui.ctx(), |ui| theme::card(colour).show(ui, content));
}

fn ending(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    ui.horizontal(|ui| {
        ui.label("The end");
        let [again, always, on] = ["Again", "Over and over", "Go on"].map(|name| ui.button(name).clicked());
        if always {
            stage.pace.at_end = AtEnd::Loop;
        }
        if again || always {
            reset(stage, link);
        } else if on {
            stage.pace.run_on();
        }
    });
}

fn save_menu(ui: &mut Ui, stage: &Stage, link: &mut Link, host: &mut Host) {
    if cfg!(target_family = "wasm")
        && ui.button("Link…").on_hover_text("An address that holds the scene").clicked()
    {
        link.send(Command::Share(stage.view.clone()));
    }
    for (name, saving, help) in [
        ("Recording…", Saving::Recording, "All that has happened, for an exact replay"),
        ("Scene…", Saving::Scene(stage.picture_view()), "The present world as the start of a new one"),
        ("Table…", Saving::Table, "Each body's numbers, for a spreadsheet"),
        ("Checkpoint…", Saving::Checkpoint, "The present moment, for `motes run --resume`"),
        ("Picture…", Saving::Picture(stage.picture_view()), "This view, 1,600 pixels wide"),
    ] {
        if ui.button(name).on_hover_text(help).clicked() {
            host.save(saving, stage, link);
        }
    }
}
