//! A file that grows as a run goes, and that a resumed run can carry on.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;

use super::checkpoint::Value;
use super::output::{failed, is_device, open_device, refuse, sync_folder};
use crate::Error;

/// How far a [`Stream`] had come when a checkpoint was taken. All of that much is on the disk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    /// Says which of a run's streams it belongs to. Paths may differ on the machine that resumes.
    pub label: String,
    /// The size of a head that is rewritten as the file grows, and so is not in the checksum.
    pub(crate) head: u64,
    pub(crate) length: u64,
    pub(crate) checksum: u32,
    /// Whatever else the writer needs to carry on.
    pub(crate) memo: Vec<u8>,
}

impl Mark {
    pub(crate) fn memo<T: Value>(&self) -> Result<T, Error> {
        T::take(&self.memo)
            .map_err(|why| Error::input(format!("the checkpoint's {} is damaged: {why}", self.label)))
    }
}

/// A file that is only added to, such as a time series or a log.
///
/// Put its [`mark`](Self::mark) in each checkpoint. [`resume`](Self::resume) cuts off whatever was written
/// after the mark, so a run that is killed at any moment ends with the bytes of an unbroken one.
#[derive(Debug)]
pub struct Stream {
    path: PathBuf,
    file: BufWriter<File>,
    device: bool,
    head: u64,
    length: u64,
    checksum: Hasher,
}

impl Stream {
    /// Starts an empty file, in place of any that is there.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let device = is_device(path);
        let file = if device { open_device(path) } else { File::create(path) };
        let file = BufWriter::with_capacity(1 << 16, file.map_err(|error| refuse(path, error))?);
        sync_folder(path);
        Ok(Self { path: path.into(), file, device, head: 0, length: 0, checksum: Hasher::new() })
    }

    /// Carries on from a mark. A file that does not begin with what was marked is refused and left alone.
    pub fn resume(path: &Path, mark: &Mark) -> Result<Self, Error> {
        if is_device(path) {
            return Self::create(path);
        }
        let reopen = || {
            let mut file = OpenOptions::new().read(true).write(true).open(path)?;
            if file.metadata()?.len() < mark.length {
                return Err(io::Error::other("it is shorter than when the checkpoint was written"));
            }
            file.seek(SeekFrom::Start(mark.head))?;
            let mut marked = (&file).take(mark.length.saturating_sub(mark.head));
            let (mut checksum, mut block) = (Hasher::new(), vec![0; 1 << 16]);
            while let read @ 1.. = marked.read(&mut block)? {
                checksum.update(&block[..read]);
            }
            if checksum.clone().finalize() != mark.checksum {
                return Err(io::Error::other("it is not the file that the checkpointed run was writing"));
            }
            file.set_len(mark.length)?;
            Ok((BufWriter::with_capacity(1 << 16, file), checksum))
        };
        let (file, checksum) =
            reopen().map_err(|error| Error::input(format!("cannot continue {}: {error}", path.display())))?;
        Ok(Self { path: path.into(), file, device: false, head: mark.head, length: mark.length, checksum })
    }

    /// Whether nothing is in it yet, so that it needs its header.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Adds bytes at the end.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.append_with(|out| out.write_all(bytes))
    }

    /// Waits until everything so far is on the disk, and says how much that is.
    pub fn mark(&mut self, label: &str) -> Result<Mark, Error> {
        self.sync()?;
        let checksum = self.checksum.clone().finalize();
        Ok(Mark { label: label.into(), head: self.head, length: self.length, checksum, memo: Vec::new() })
    }

    /// Writes what is left. Dropping a stream does that too, but cannot report a full disk.
    pub fn finish(mut self) -> Result<(), Error> {
        self.sync()
    }

    pub(crate) fn open(path: &Path, mark: Option<&Mark>) -> Result<Self, Error> {
        mark.map_or_else(|| Self::create(path), |mark| Self::resume(path, mark))
    }

    /// Lets other programs see all that has been added.
    pub(crate) fn flush(&mut self) -> Result<(), Error> {
        self.file.flush().map_err(|error| failed(&self.path, error))
    }

    pub(crate) fn append_with(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut buffered = BufWriter::with_capacity(1 << 13, Counted(self));
        let written = write(&mut buffered).and_then(|()| buffered.flush());
        drop(buffered);
        written.map_err(|error| failed(&self.path, error))
    }

    /// Makes the file whole for its readers, with a head that replaces the last one and a tail that the
    /// next bytes will cover. The first head must come before anything else, and all have the same size.
    pub(crate) fn seal(&mut self, head: &[u8], tail: &[u8]) -> Result<(), Error> {
        if self.length == 0 {
            (self.head, self.length) = (head.len() as u64, head.len() as u64);
        }
        let mut attempt = || {
            for (at, bytes) in [(self.length, tail), (0, head)] {
                if !bytes.is_empty() && !self.device {
                    self.file.seek(SeekFrom::Start(at))?;
                    self.file.write_all(bytes)?;
                    self.file.seek(SeekFrom::Start(self.length))?;
                }
            }
            self.file.flush()
        };
        attempt().map_err(|error| failed(&self.path, error))
    }

    fn sync(&mut self) -> Result<(), Error> {
        let synced = self
            .file
            .flush()
            .and_then(|()| if self.device { Ok(()) } else { self.file.get_ref().sync_data() });
        synced.map_err(|error| failed(&self.path, error))
    }
}

struct Counted<'a>(&'a mut Stream);

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.file.write_all(bytes)?;
        self.0.checksum.update(bytes);
        self.0.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
