//! Files, links and the check of a device, in a page.

use std::cell::RefCell;
use std::rc::Rc;

use eframe::egui::{self, RichText, ScrollArea, Ui};
use eframe::egui_wgpu::RenderState;
use motes::Error;
use wasm_bindgen::prelude::*;

use crate::check::{self, News};
use crate::share::{Content, Shared};
use crate::stage::Stage;
use crate::theme;
use crate::web::child::Child;
use crate::web::{files, refused, window};
use crate::worker::platform::Machine;
use crate::worker::{Command, File, Gift, Link, Saving, Source};

pub struct Host {
    pub machine: Machine,
    context: egui::Context,
    chosen: Rc<RefCell<Option<Result<Source, Error>>>>,
    /// What followed the `#` when it was last looked at.
    fragment: String,
    sheet: Option<Rc<RefCell<Sheet>>>,
    checker: Option<Child>,
}

/// A text to copy.
struct Sheet {
    title: &'static str,
    text: String,
    remark: String,
    is_finished: bool,
}

fn from_link(fragment: &str) -> Result<(Source, bool), Error> {
    let Shared { scene, overrides } = Shared::read(fragment)?;
    let (source, plays) = match scene {
        Content::Builtin(builtin) => (Source::new(builtin.name), true),
        Content::Text(text) => (Source::new("shared").with_text(text), false),
    };
    Ok((Source { overrides, ..source }, plays))
}

impl Host {
    pub const SAVE: &str = "Share";

    pub fn new(context: &egui::Context, _: &RenderState) -> Self {
        let woken = context.clone();
        let wake = Closure::<dyn Fn()>::new(move || woken.request_repaint()).into_js_value();
        window().set_onhashchange(Some(wake.unchecked_ref()));
        let (chosen, fragment, sheet, checker) = Default::default();
        Self { machine: Machine, context: context.clone(), chosen, fragment, sheet, checker }
    }

    pub fn take_error(&self) -> Option<Error> {
        None
    }

    pub fn has_dialog(&self) -> bool {
        self.sheet.is_some()
    }

    pub fn gallery_buttons(&mut self, ui: &mut Ui) {
        if ui
            .button("Open a file…")
            .on_hover_text("A scene with its tables, a table or a recording")
            .clicked()
        {
            self.open(files::choose());
        }
        if ui
            .button("Check this device")
            .on_hover_text("Does it give the same bits as every other?")
            .clicked()
        {
            self.check();
        }
    }

    fn open(&self, files: impl Future<Output = Result<Vec<(String, Vec<u8>)>, Error>> + 'static) {
        let (chosen, context) = (self.chosen.clone(), self.context.clone());
        wasm_bindgen_futures::spawn_local(async move {
            let files = files
                .await
                .map(|files| Vec::from_iter(files.into_iter().map(|(name, bytes)| File { name, bytes })));
            chosen.replace(Some(files.map(Source::from)));
            context.request_repaint();
        });
    }

    fn check(&mut self) {
        let sheet = Sheet {
            title: "Check this device",
            text: String::new(),
            remark: "Starting".into(),
            is_finished: false,
        };
        let (sheet, context) = (self.sheet.insert(Rc::new(sheet.into())).clone(), self.context.clone());
        let hear = move |news: Result<News, Error>| {
            let mut sheet = sheet.borrow_mut();
            match news {
                Ok(News::Doing(what)) => sheet.remark = what,
                Ok(News::Found(line)) => sheet.text += &(line + "\n"),
                Ok(News::Done) => {
                    (sheet.remark, sheet.is_finished) = ("Nothing has been sent anywhere.".into(), true)
                }
                Err(error) => (sheet.remark, sheet.is_finished) = (error.to_string(), true),
            }
            context.request_repaint();
        };
        self.checker = Child::spawn(check::ROLE, hear.clone()).map_err(|error| hear(Err(error))).ok();
    }

    pub fn save(&mut self, saving: Saving, stage: &Stage, link: &mut Link) {
        let name = saving.name(&stage.about.name, stage.shown.step);
        link.send(Command::Save(saving, name.into()));
    }

    pub fn give(&mut self, gift: Gift) -> Result<(), Error> {
        match gift {
            Gift::Download(file) => files::download(&file.name, &file.bytes),
            Gift::Link(fragment) => {
                self.set_fragment(format!("#{fragment}"))?;
                let remark = "It holds the world as you last changed it. No server keeps a copy.".into();
                let text = window().location().href().map_err(refused)?;
                self.sheet = Some(Rc::new(
                    Sheet { title: "A link to this world", text, remark, is_finished: true }.into(),
                ));
                Ok(())
            }
        }
    }

    fn set_fragment(&mut self, fragment: String) -> Result<(), Error> {
        let replace =
            |history: web_sys::History| history.replace_state_with_url(&JsValue::NULL, "", Some(&fragment));
        window().history().and_then(replace).map_err(refused)?;
        self.fragment = fragment;
        Ok(())
    }

    /// Shows any sheet. Returns what the user wants opened, and whether it is to play.
    pub fn show(&mut self, ui: &Ui, _: &mut Link) -> Option<Result<(Source, bool), Error>> {
        let closes = |sheet: &Rc<RefCell<Sheet>>| {
            theme::modal(ui).show(ui.ctx(), |ui| sheet.borrow_mut().show(ui)).inner
        };
        if self.sheet.as_ref().is_some_and(closes) {
            (self.sheet, self.checker) = (None, None);
        }
        let dropped = ui.input(|input| input.raw.dropped_files.clone());
        if !dropped.is_empty() {
            self.open(async move {
                let mut files = Vec::new();
                for file in dropped {
                    files.push((
                        file.path().display().to_string(),
                        file.bytes_async().await.map_err(Error::input)?,
                    ));
                }
                Ok(files)
            });
        }
        let fragment = window().location().hash().unwrap_or_default();
        if std::mem::replace(&mut self.fragment, fragment) != self.fragment && self.fragment.len() > 1 {
            return Some(from_link(&self.fragment[1..]));
        }
        self.chosen.take().map(|source| Ok((source?, true)))
    }
}

impl Sheet {
    /// Says whether the user has closed it.
    fn show(&mut self, ui: &mut Ui) -> bool {
        let window = ui.ctx().content_rect();
        ui.set_width(520f32.min(window.width() - 60.0));
        ui.heading(self.title);
        ScrollArea::vertical().max_height(0.5 * window.height()).stick_to_bottom(!self.is_finished).show(
            ui,
            |ui| {
                let text =
                    egui::Label::new(RichText::new(&self.text).monospace()).show_tooltip_when_elided(false);
                ui.add(if self.text.contains('\n') { text.wrap() } else { text.truncate() });
            },
        );
        ui.weak(&self.remark);
        let buttons = |ui: &mut Ui| {
            if ui
                .add_enabled(self.is_finished, egui::Button::new("Copy").selected(self.is_finished))
                .clicked()
            {
                ui.ctx().copy_text(self.text.clone());
                self.remark = "It has been copied.".into();
            }
            ui.button("Close").clicked()
        };
        ui.horizontal(buttons).inner
    }
}
