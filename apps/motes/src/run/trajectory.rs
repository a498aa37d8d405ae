//! Many states in one file, written as the run goes.

use std::fs;
use std::path::{Path, PathBuf};

use motes_core::{Features, Rules};

use crate::files::checkpoint::{Value, record};
use crate::files::formats::{Layout, XyzArrays, vtk, xyz};
use crate::files::output::{is_device, refuse, vtk_index};
use crate::files::{Format, Mark, Output, Stream, write_atomically};
use crate::picture::{self, Film, Trails, View};
use crate::{Column, Error, State};

/// Many states in one file, in the format that its extension names: see [`Output::Trajectory`].
///
/// The file is whole after each frame, even if the disk fills, and memory does not grow with the run. `run.vtk` stands for the files
/// `run_000000.vtk` and so on, with their index `run.vtk.series`. For one that goes on after a checkpoint, use
/// a [`Run`](crate::run::Run).
#[derive(Debug)]
pub struct Trajectory {
    path: PathBuf,
    format: Format,
    stream: Stream,
    view: View,
    memo: Memo,
}

/// What a resumed trajectory must know, to write the bytes that an unbroken one would.
#[derive(Debug, Default)]
struct Memo {
    frames: u64,
    rows: u64,
    last_step: Option<u64>,
    /// The head of an `.npy` file, which counts its rows.
    head: Vec<u8>,
    film: Film,
    /// Whether XYZ frames have [aliases](XyzArrays::WithAliases), which release 1 did not write.
    aliases: bool,
    /// The optional columns that the world used at the first frame. A file keeps the columns that it began with.
    optional: Vec<Column>,
}

record!(Memo = Memo::default(); 1 frames = 0, 2 rows = 0, 3 last_step = None, 4 head = Vec::new(), 5 film = Film::default(),
    6 aliases = false, 7 optional = Vec::new());
record!(Film = Film::default(); 1 frame = None, 2 size = None, 3 trails = Trails::default());
record!(Trails = Trails::default(); 1 length = 0, 2 samples = Vec::new());

impl Trajectory {
    /// The label of a trajectory's [`Mark`].
    pub(crate) const LABEL: &'static str = "trajectory";

    /// Starts a trajectory. A GIF is drawn with `view`, and keeps the framing of its first frame.
    ///
    /// # Errors
    ///
    /// If the extension is another, the view is invalid, the file cannot be made, or another run is writing it.
    pub fn create(path: impl AsRef<Path>, view: &View) -> Result<Self, Error> {
        Self::open(path.as_ref(), view, None)
    }

    /// Carries on from a mark, dropping the frames that were written after it.
    pub(crate) fn resume(path: &Path, view: &View, mark: &Mark) -> Result<Self, Error> {
        Self::open(path, view, Some(mark).filter(|_| !is_device(path)))
    }

    fn open(path: &Path, view: &View, mark: Option<&Mark>) -> Result<Self, Error> {
        let format = Output::Trajectory.format(path)?;
        if is_device(path) && matches!(format, Format::Npy | Format::Vtk) {
            return Err(refuse(path, "a NumPy or VTK trajectory cannot go to a pipe or a device"));
        }
        view.check()?;
        let file = if format == Format::Vtk { vtk_index(path) } else { path.into() };
        let (memo, stream) = match mark {
            None => (Memo::default(), Stream::create(&file)?),
            Some(mark) => (mark.memo()?, Stream::resume(&file, mark)?),
        };
        let mut trajectory = Self { path: path.into(), format, stream, view: view.clone(), memo };
        if format == Format::Vtk && mark.is_some() {
            let mut later = trajectory.memo.frames;
            while fs::remove_file(trajectory.vtk_file(later)).is_ok() {
                later += 1;
            }
        }
        let tail = trajectory.tail();
        trajectory.stream.append_between(&trajectory.memo.head, |_| Ok(()), tail)?;
        Ok(trajectory)
    }

    /// Adds a frame, unless the file already has this step or a later one.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn write(&mut self, state: &State, rules: &Rules<'_>) -> Result<(), Error> {
        let step = state.progress.step;
        if self.memo.last_step.is_some_and(|last| step <= last) {
            return Ok(());
        }
        let time = step as f64 * rules.dt;
        let first = self.memo.frames == 0;
        if first {
            // Emitters and friction may yet bring columns that no body has.
            let used = state
                .each_body()
                .map(|body| Features::of_body(&body))
                .fold(Features::of(rules, 0), Features::with);
            self.memo.optional = Column::among(used);
        }
        let optional = &self.memo.optional;
        let rows = self.memo.rows + state.body_count() as u64;
        let tail = tail_of(self.format);
        match self.format {
            Format::Xyz => {
                self.memo.aliases |= first;
                let arrays = if self.memo.aliases { XyzArrays::WithAliases } else { XyzArrays::Own };
                self.stream.append_with(|out| xyz(out, state, Some(time), arrays, optional))?;
            }
            Format::Gif => {
                if first {
                    // A first frame that failed took the file's header with it.
                    self.memo.film = Film::default();
                }
                let frame = self.memo.film.next_frame(state, rules, &self.view)?;
                self.stream.append_between(&[], |out| out.write_all(&frame), tail)?;
            }
            Format::Vtk => {
                let file = self.vtk_file(self.memo.frames);
                write_atomically(&file, |out| vtk(out, state, optional))?;
                let name = serde_json::Value::from(file.file_name().unwrap_or_default().to_string_lossy());
                let lead = if first { "{\"file-series-version\": \"1.0\", \"files\": [" } else { "," };
                let entry = format!("{lead}\n{{\"name\": {name}, \"time\": {time:?}}}");
                self.stream.append_between(&[], |out| out.write_all(entry.as_bytes()), tail)?;
            }
            _ => {
                let layout = Layout::of_bodies(state, optional, self.format, true);
                let counted = self.format == Format::Npy;
                match (self.stream.is_empty(), counted) {
                    (true, true) => self.stream.append_between(&layout.head(0), |_| Ok(()), tail)?,
                    (true, false) => self.stream.append(&layout.head(0))?,
                    _ => {}
                }
                let head = if counted { layout.head(rows) } else { Vec::new() };
                let lead = [step as f64, time];
                self.stream.append_between(
                    &head,
                    |out| layout.write_bodies(out, state, optional, &lead),
                    tail,
                )?;
                self.memo.head = head;
            }
        }
        self.memo.rows = rows;
        self.memo.frames += 1;
        self.memo.last_step = Some(step);
        Ok(())
    }

    /// Waits until every frame is on the disk, and gives the mark to put in a checkpoint.
    pub(crate) fn mark(&mut self) -> Result<Mark, Error> {
        Ok(Mark { memo: self.memo.encoded(), ..self.stream.mark(Self::LABEL)? })
    }

    /// Waits until every frame is on the disk.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn finish(mut self) -> Result<(), Error> {
        let tail = self.tail();
        self.stream.append(tail)?;
        self.stream.finish()
    }

    fn tail(&self) -> &'static [u8] {
        if self.memo.frames > 0 { tail_of(self.format) } else { b"" }
    }

    fn vtk_file(&self, frame: u64) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("_{frame:06}.vtk"));
        self.path.with_file_name(name)
    }
}

/// What follows the last frame.
fn tail_of(format: Format) -> &'static [u8] {
    match format {
        Format::Gif => picture::GIF_TAIL,
        Format::Vtk => b"\n]}\n",
        _ => b"",
    }
}
