//! A file that grows as a run goes, and that a resumed run can carry on.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;

use super::checkpoint::Value;
use super::disk::{self, Claimed};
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
///
/// No other stream can open it meanwhile, and an addition that fails leaves nothing of itself.
#[derive(Debug)]
pub struct Stream {
    path: PathBuf,
    file: Claimed,
    device: bool,
    extent: Extent,
    /// What follows the extent, to make the file whole for its readers.
    tail: &'static [u8],
}

/// As in a [`Mark`].
#[derive(Clone, Debug, Default)]
struct Extent {
    head: u64,
    length: u64,
    checksum: Hasher,
}

impl Stream {
    /// Starts an empty file, in place of any that is there.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let device = is_device(path);
        let open = || {
            if device {
                return open_device(path).map(Claimed::shared);
            }
            let file = Claimed::open(path, File::options().write(true).create(true).truncate(false))?;
            file.set_len(0)?;
            Ok(file)
        };
        let file = open().map_err(|error| refuse(path, error))?;
        sync_folder(path);
        Ok(Self { path: path.into(), file, device, extent: Extent::default(), tail: &[] })
    }

    /// Carries on from a mark. A file that does not begin with what was marked is refused and left alone.
    pub fn resume(path: &Path, mark: &Mark) -> Result<Self, Error> {
        if is_device(path) {
            return Self::create(path);
        }
        let reopen = || {
            if !path.exists() {
                return Err(io::Error::other(
                    "the checkpoint goes on with a file that it began; name that, or a copy",
                ));
            }
            let file = Claimed::open(path, File::options().read(true).write(true))?;
            if file.metadata()?.len() < mark.length {
                return Err(io::Error::other("it is shorter than when the checkpoint was written"));
            }
            (&*file).seek(SeekFrom::Start(mark.head))?;
            let mut marked = (&*file).take(mark.length.saturating_sub(mark.head));
            let (mut checksum, mut block) = (Hasher::new(), vec![0; 1 << 16]);
            while let read @ 1.. = marked.read(&mut block)? {
                checksum.update(&block[..read]);
            }
            if checksum.clone().finalize() != mark.checksum {
                return Err(io::Error::other("it is not the file that the checkpointed run was writing"));
            }
            file.set_len(mark.length)?;
            Ok((file, checksum))
        };
        let (file, checksum) =
            reopen().map_err(|error| Error::input(format!("cannot continue {}: {error}", path.display())))?;
        let extent = Extent { head: mark.head, length: mark.length, checksum };
        Ok(Self { path: path.into(), file, device: false, extent, tail: &[] })
    }

    /// Whether nothing is in it yet, so that it needs its header.
    pub fn is_empty(&self) -> bool {
        self.extent.length == 0
    }

    /// Adds bytes at the end.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.append_with(|out| out.write_all(bytes))
    }

    /// Waits until everything so far is on the disk, and says how much that is.
    pub fn mark(&mut self, label: &str) -> Result<Mark, Error> {
        self.sync()?;
        let Extent { head, length, checksum } = self.extent.clone();
        Ok(Mark { label: label.into(), head, length, checksum: checksum.finalize(), memo: Vec::new() })
    }

    /// Waits until everything is on the disk.
    pub fn finish(self) -> Result<(), Error> {
        self.sync()
    }

    pub(crate) fn open(path: &Path, mark: Option<&Mark>) -> Result<Self, Error> {
        mark.map_or_else(|| Self::create(path), |mark| Self::resume(path, mark))
    }

    pub(crate) fn append_with(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.append_between(&[], write, &[])
    }

    /// Adds bytes, and makes the file whole for its readers: with a head that replaces the last one, and a tail
    /// that the next bytes will cover. The first head must come alone, and all have the same size.
    pub(crate) fn append_between(
        &mut self,
        head: &[u8],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        tail: &'static [u8],
    ) -> Result<(), Error> {
        let mut extent = self.extent.clone();
        if extent.length == 0 {
            extent.head = head.len() as u64;
            extent.length = extent.head;
        }
        let mut buffered =
            BufWriter::with_capacity(1 << 16, Counted { file: &self.file, extent: &mut extent });
        let written = write(&mut buffered).and_then(|()| buffered.flush());
        // Dropping it whole would try once more to write.
        drop(buffered.into_parts());
        if let Err(error) = written.and_then(|()| self.write_ends(head, extent.length, tail)) {
            // The first failure is the one to report.
            let _ = self.cut_back();
            return Err(failed(&self.path, error));
        }
        self.extent = extent;
        self.tail = tail;
        Ok(())
    }

    fn write_ends(&self, head: &[u8], length: u64, tail: &[u8]) -> io::Result<()> {
        let mut file = &*self.file;
        for (at, bytes) in [(length, tail), (0, head)] {
            if !bytes.is_empty() && !self.device {
                file.seek(SeekFrom::Start(at))?;
                file.write_all(bytes)?;
                file.seek(SeekFrom::Start(length))?;
            }
        }
        Ok(())
    }

    /// Returns to the last whole state, which needs no new room on the disk.
    fn cut_back(&self) -> io::Result<()> {
        if !self.device {
            self.file.set_len(self.extent.length + self.tail.len() as u64)?;
            (&*self.file).seek(SeekFrom::Start(self.extent.length))?;
        }
        self.write_ends(&[], self.extent.length, self.tail)
    }

    fn sync(&self) -> Result<(), Error> {
        if self.device { Ok(()) } else { disk::sync(&self.file).map_err(|error| failed(&self.path, error)) }
    }
}

struct Counted<'a> {
    file: &'a File,
    extent: &'a mut Extent,
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write_all(bytes)?;
        self.extent.checksum.update(bytes);
        self.extent.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
