//! Writing the present world to a file.

use std::path::{Path, PathBuf};

use motes::files::{Output, check_output, write_atomically, write_state};
use motes::picture::{self, View};
use motes::recording::{Recording, Session};
use motes::{Error, Scene};

/// What to save. A view is the window's.
#[derive(Clone)]
pub enum Saving {
    Recording,
    Scene(View),
    Checkpoint,
    Picture(View),
}

impl Saving {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Recording => "recording",
            Self::Scene(_) => "scene",
            Self::Checkpoint => "checkpoint",
            Self::Picture(_) => "picture",
        }
    }

    pub fn extension(&self) -> &'static str {
        match self {
            Self::Recording => Recording::EXTENSION,
            Self::Scene(_) => "toml",
            Self::Checkpoint => "checkpoint",
            Self::Picture(_) => "png",
        }
    }

    /// All the files that saving to `path` writes.
    pub fn files(&self, path: &Path) -> Vec<PathBuf> {
        let table = matches!(self, Self::Scene(_)).then(|| path.with_extension("csv"));
        [path.into()].into_iter().chain(table).collect()
    }

    /// Returns what to tell the user. It never writes over `inputs`, the files of the open scene.
    pub(super) fn write(
        &self,
        session: &mut Session,
        path: &Path,
        inputs: &[PathBuf],
    ) -> Result<String, Error> {
        let files = self.files(path);
        for (place, file) in files.iter().enumerate() {
            check_output(file, Output::Any, &[inputs, &files[..place]].concat())?;
        }
        let name = path.display();
        let advice = match self {
            Self::Recording => {
                session.recording()?.write(path)?;
                format!("`motes run {name}` replays it to hash {}.", session.hash()?)
            }
            Self::Scene(view) => {
                let state = session.simulation_mut().state()?;
                let table = files[1].file_name().unwrap_or_default().to_string_lossy();
                let text = Scene::text_of(&state, &session.simulation().rules(), view, &table);
                write_state(&files[1], &state)?;
                write_atomically(path, |out| out.write_all(text.as_bytes()))?;
                format!("Its bodies are in {table}.")
            }
            Self::Checkpoint => {
                session.checkpoint()?.write(path)?;
                format!("`motes run` carries on from it with the same scene and `--resume {name}`.")
            }
            Self::Picture(view) => {
                let state = session.simulation_mut().state()?;
                let image = picture::draw(&state, &session.simulation().rules(), view)?;
                image.save(path)?;
                format!("It has {} by {} pixels.", image.width(), image.height())
            }
        };
        Ok(format!("Saved {name}. {advice}"))
    }
}
