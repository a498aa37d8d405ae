//! Opening and saving files on a desktop.

mod dialog;

use eframe::egui::{self, Ui};
use eframe::egui_wgpu::RenderState;
use motes::Error;

use self::dialog::Dialog;
use crate::stage::Stage;
use crate::theme;
use crate::worker::platform::Machine;
use crate::worker::{Command, Gift, Link, Saving, Source};

pub struct Host {
    pub machine: Machine,
    dialog: Option<Dialog>,
}

impl Host {
    pub const SAVE: &str = "Save";

    pub fn new(_: &egui::Context, state: &RenderState) -> Self {
        Self { machine: Machine::new(&state.adapter, &state.device, &state.queue), dialog: None }
    }

    pub fn take_error(&self) -> Option<Error> {
        self.machine
            .take_error()
            .map(|error| Error::run(format!("the graphics driver refused to draw: {error}")))
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn gallery_buttons(&mut self, ui: &mut Ui) {
        if ui.button("Open a file…").clicked() {
            self.dialog = Some(Dialog::open());
        }
    }

    pub fn save(&mut self, saving: Saving, stage: &Stage, _: &mut Link) {
        self.dialog = Some(Dialog::save(saving, &stage.about.name, stage.shown.step));
    }

    pub fn give(&mut self, _: Gift) -> Result<(), Error> {
        Err(Error::input("only the page offers links and downloads"))
    }

    /// Shows any dialog. Returns what the user wants opened, and whether it is to play.
    pub fn show(&mut self, ui: &Ui, link: &mut Link) -> Option<Result<(Source, bool), Error>> {
        if let Some(path) =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            return Some(Ok((Source::new(path), true)));
        }
        let mut dialog = self.dialog.take()?;
        let response = theme::modal(ui).show(ui.ctx(), |ui| dialog.show(ui));
        match (response.inner, dialog.saving.clone()) {
            (Some(true), Some(saving)) => drop(link.send(Command::Save(saving, dialog.name.into()))),
            (Some(true), None) => return Some(Ok((Source::new(dialog.name), true))),
            (None, _) if !response.should_close() => self.dialog = Some(dialog),
            _ => {}
        }
        None
    }
}
