//! Where results go: checking a path before a run, and replacing a file in one step.

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::disk::{self, Claimed};
use crate::Error;

/// What a path is to hold, which decides the extensions that it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// One state: `.csv`, `.npy`, `.xyz`, `.extxyz` or `.vtk`.
    State,
    /// Many states: any of those, or `.gif`.
    Trajectory,
    /// Accelerations: `.csv` or `.npy`.
    Accelerations,
    /// A time series, a log or a catalogue: `.csv`.
    Csv,
    /// A picture: `.png` or `.gif`.
    Picture,
    /// A plot: `.png` or `.svg`.
    Plot,
    /// A checkpoint, or anything else that may have any name.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Csv,
    Npy,
    Xyz,
    Vtk,
    Gif,
    Png,
    Svg,
}

impl Output {
    /// The format that the extension names. A device or pipe without one takes the first.
    pub(crate) fn format(self, path: &Path) -> Result<Format, Error> {
        use Format::*;
        const TABLES: [(&str, Format); 6] =
            [("csv", Csv), ("npy", Npy), ("xyz", Xyz), ("extxyz", Xyz), ("vtk", Vtk), ("gif", Gif)];
        let known = match self {
            Self::State => &TABLES[..5],
            Self::Trajectory => &TABLES[..],
            Self::Accelerations => &TABLES[..2],
            Self::Csv | Self::Any => &TABLES[..1],
            Self::Picture => &[("png", Png), ("gif", Gif)],
            Self::Plot => &[("png", Png), ("svg", Svg)],
        };
        let found = match path.extension() {
            Some(extension) => known.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)),
            None => known.first().filter(|_| is_device(path)),
        };
        found.map(|&(_, format)| format).ok_or_else(|| {
            let names: Vec<_> = known.iter().map(|(name, _)| format!(".{name}")).collect();
            refuse(path, format_args!("its name must end in {}", names.join(" or ")))
        })
    }
}

/// Checks a path before a run, so that its result is not lost after it. Nothing is changed or left behind.
///
/// # Errors
///
/// If the extension does not fit, the file cannot be written, another run is writing it, or it is one of `others`
/// under any name. Those are the run's inputs and its other outputs.
pub fn check_output(path: impl AsRef<Path>, kind: Output, others: &[PathBuf]) -> Result<(), Error> {
    let path = path.as_ref();
    if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(refuse(path, "it is a folder"));
    }
    let target = destination(path);
    // Comparing opens both files, and opening a pipe would wait for its other end.
    let same = |other: &&PathBuf| match (path.is_file(), other.is_file()) {
        (true, true) => same_file::is_same_file(path, other).unwrap_or(false),
        _ => !is_device(path) && destination(other) == target,
    };
    if let Some(other) = others.iter().find(same) {
        return Err(refuse(
            path,
            format_args!("that would overwrite {}, which this run uses", other.display()),
        ));
    }
    let format = (kind != Output::Any).then(|| kind.format(path)).transpose()?;
    if is_device(path) {
        return Ok(());
    }
    let index = (kind == Output::Trajectory && format == Some(Format::Vtk)).then(|| vtk_index(path));
    for file in index.iter().chain([&target]).filter(|file| file.exists()) {
        Claimed::check(file).map_err(|error| refuse(path, error))?;
    }
    temporary_beside(&target).map(drop).map_err(|error| refuse(path, error))
}

/// The file that lists the frames of a VTK trajectory.
pub(crate) fn vtk_index(path: &Path) -> PathBuf {
    path.with_added_extension("series")
}

/// Writes a file so that it holds either its old contents or all of the new, even if the power fails.
/// A device or a pipe is written directly.
///
/// # Errors
///
/// If `write` fails, or the file cannot be written. If only the last step fails, as it does on Windows while another
/// program reads the file, the new contents are kept beside it, and the message says where.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered)?;
        buffered.flush()
    };
    let attempt = || {
        if is_device(path) {
            return fill(&open_device(path)?);
        }
        let target = destination(path);
        let temporary = temporary_beside(&target)?;
        if let Ok(old) = fs::metadata(&target) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        fill(temporary.as_file())?;
        disk::sync(temporary.as_file())?;
        let written = temporary.into_temp_path().keep()?;
        disk::rename(&written, &target).map_err(|error| {
            io::Error::other(format!("{error}; the new contents are kept in {}", written.display()))
        })?;
        sync_folder(&target);
        Ok(())
    };
    attempt().map_err(|error| failed(path, error))
}

/// Whether it is something to write into, rather than a file to replace. `/dev/stdout` is one even when the
/// shell has pointed it at a file.
pub(crate) fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

pub(super) fn open_device(path: &Path) -> io::Result<File> {
    // A second opening would have its own offset, and write over what the program prints.
    #[cfg(unix)]
    if path == Path::new("/dev/stdout") {
        return Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into());
    }
    OpenOptions::new().append(true).open(path)
}

/// Makes a file's name durable, where the system can do that.
pub(super) fn sync_folder(path: &Path) {
    let _ = File::open(folder(path)).and_then(|folder| folder.sync_all());
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where the bytes end up once links are followed, whether or not a file is there yet.
fn destination(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..40 {
        let Ok(link) = fs::read_link(&path) else { break };
        path = folder(&path).join(link);
    }
    match (folder(&path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".motes-").suffix(".partial").make_in(folder(target), create)
}

pub(crate) fn refuse(path: &Path, why: impl Display) -> Error {
    Error::input(format!("cannot write {}: {why}", path.display()))
}

pub(super) fn failed(path: &Path, why: impl Display) -> Error {
    Error::run(format!("writing {} failed: {why}", path.display()))
}
