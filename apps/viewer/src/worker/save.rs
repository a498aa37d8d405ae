//! Writing the present world to a file.

use std::path::{Path, PathBuf};

use motes::editor::csv;
use motes::picture::{self, View};
use motes::recording::{Recording, Session};
use motes::{Error, Scene};
use serde::{Deserialize, Serialize};

use super::marks::MOST_ROWS;
use super::platform::Outbox;
use crate::wire;

/// What to save. A view is the window's.
#[derive(Clone, Serialize, Deserialize)]
pub enum Saving {
    Recording,
    Scene(#[serde(with = "wire")] View),
    Table,
    Checkpoint,
    Picture(#[serde(with = "wire")] View),
}

impl Saving {
    /// A name for its file. A recording's name for its world is not trusted to name a folder.
    pub fn name(&self, world: &str, step: u64) -> String {
        let extension = match self {
            Self::Recording => Recording::EXTENSION,
            Self::Scene(_) => "toml",
            Self::Table => "csv",
            Self::Checkpoint => "checkpoint",
            Self::Picture(_) => "png",
        };
        format!("{}-{step}.{extension}", world.replace(|letter: char| !letter.is_alphanumeric(), "-"))
    }

    /// All the files that saving to `path` may write.
    pub fn files(&self, path: &Path) -> Vec<PathBuf> {
        let table = matches!(self, Self::Scene(_)).then(|| path.with_extension("csv"));
        [path.into()].into_iter().chain(table).collect()
    }

    /// Returns what to tell the user. It never writes over `inputs`, the files of the open scene.
    pub(super) fn save(
        &self,
        session: &mut Session,
        path: &Path,
        inputs: &[PathBuf],
        outbox: &Outbox,
    ) -> Result<String, Error> {
        let (files, name) = (self.files(path), path.display());
        outbox.check(&files, inputs)?;
        let advice = match self {
            Self::Recording => {
                outbox.write(path, session.recording()?.to_bytes())?;
                format!("`motes run {name}` replays it to hash {}.", session.hash()?)
            }
            Self::Scene(view) => {
                let (state, rules) = (session.simulation_mut().state()?, session.simulation().rules());
                // A browser asks before it lets a page download two files.
                if cfg!(target_family = "wasm") && state.bodies.len() <= MOST_ROWS {
                    outbox.write(path, Scene::text_with_rows(&state, &rules, view, 0).into())?;
                    return Ok(format!("Saved {name}."));
                }
                let table = files[1].file_name().unwrap_or_default().to_string_lossy();
                outbox.write(&files[1], csv(&state))?;
                outbox.write(path, Scene::text_of(&state, &rules, view, &table).into())?;
                format!("Its bodies are in {table}.")
            }
            Self::Table => {
                outbox.write(path, csv(&session.simulation_mut().state()?))?;
                "It is CSV, with a row for each body.".into()
            }
            Self::Checkpoint => {
                outbox.write(path, session.checkpoint()?.to_bytes())?;
                format!("`motes run` carries on from it with the same scene and `--resume {name}`.")
            }
            Self::Picture(view) => {
                let image =
                    picture::draw(&session.simulation_mut().state()?, &session.simulation().rules(), view)?;
                outbox.write_picture(path, &image)?;
                format!("It has {} by {} pixels.", image.width(), image.height())
            }
        };
        Ok(format!("Saved {name}. {advice}"))
    }
}
