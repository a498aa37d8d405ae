//! A world as the user last left it, which is what its text and its link describe.

use std::sync::Arc;

use motes::picture::View;
use motes::{Error, Scene, Settings};

use super::Seen;
use super::source::Opened;
use crate::share::{Content, Shared};

/// The most bodies that are written as rows of text.
pub const MOST_ROWS: usize = 2000;

#[derive(Clone)]
pub struct Mark {
    pub seen: Arc<Seen>,
    pub settings: Settings,
    pub is_edited: bool,
}

impl Mark {
    pub fn text(&self, opened: &Opened, view: &View) -> Result<String, Error> {
        opened.text.clone().filter(|_| !self.is_edited).map_or_else(|| self.rows(opened, view), Ok)
    }

    pub fn link(&self, opened: &Opened, view: &View) -> Result<String, Error> {
        let own_text = opened.text.as_ref().filter(|_| !opened.reads_tables);
        let (scene, overrides) = match (opened.builtin, own_text, opened.source.overrides.clone()) {
            (Some(builtin), _, overrides) if !self.is_edited => (Content::Builtin(builtin), overrides),
            (_, Some(text), overrides) if !self.is_edited => (Content::Text(text.clone().into()), overrides),
            _ => (Content::Text(self.rows(opened, view)?.into()), Vec::new()),
        };
        Shared { scene, overrides }.write()
    }

    fn rows(&self, opened: &Opened, view: &View) -> Result<String, Error> {
        let state = self.seen.state();
        if state.bodies.len() > MOST_ROWS {
            return Err(Error::input(format!(
                "a changed world of over {MOST_ROWS} bodies has no text and no link; save it as a scene instead"
            )));
        }
        Ok(Scene::text_with_rows(state, &self.settings.rules(), view, opened.about.steps))
    }
}
