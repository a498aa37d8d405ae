//! Locking, syncing and renaming files, which differ between systems.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::Path;
use std::time::Duration;

/// Windows' error for a file that another program has open.
const SHARING_VIOLATION: i32 = 32;

/// An open file that no other run can write, where the file system has locks. Anyone may read it.
#[derive(Debug)]
pub(super) struct Claimed {
    file: File,
    locked: bool,
}

impl Claimed {
    /// `options` must not truncate, as the file may be another run's.
    pub fn open(path: &Path, options: &mut OpenOptions) -> io::Result<Self> {
        Self::open_with(path, options, File::try_lock)
    }

    /// Fails if the file cannot be written or is claimed. Two checks do not disturb each other.
    pub fn check(path: &Path) -> io::Result<()> {
        match cfg!(windows) {
            true => File::options().write(true).open(path).map(drop).map_err(explained),
            false => Self::open_with(path, File::options().write(true), File::try_lock_shared).map(drop),
        }
    }

    /// A pipe or a device, which any number of runs may write.
    pub fn shared(file: File) -> Self {
        Self { file, locked: false }
    }

    fn open_with(
        path: &Path,
        options: &mut OpenOptions,
        lock: fn(&File) -> Result<(), TryLockError>,
    ) -> io::Result<Self> {
        // A lock on Windows would shut out readers too. There the file is shared for reading and deleting alone.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(options, 0x1 | 0x4);
        let file = options.open(path).map_err(explained)?;
        match cfg!(not(windows)).then(|| lock(&file)) {
            Some(Err(TryLockError::WouldBlock)) => Err(in_use()),
            // Some network file systems have no locks, which is no reason to refuse the run.
            outcome => Ok(Self { file, locked: matches!(outcome, Some(Ok(()))) }),
        }
    }
}

impl Deref for Claimed {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl Drop for Claimed {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is starting holds the lock for a moment too.
        if self.locked {
            let _ = self.file.unlock();
        }
    }
}

fn in_use() -> io::Error {
    io::Error::other("it is in use by another run or program")
}

fn is_sharing_violation(error: &io::Error) -> bool {
    cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION)
}

fn explained(error: io::Error) -> io::Error {
    if is_sharing_violation(&error) { in_use() } else { error }
}

/// Waits until the file is on the disk, as far as its file system can promise that.
pub(super) fn sync(file: &File) -> io::Result<()> {
    let full = file.sync_all();
    // On macOS a full sync is a request of its own, which network shares refuse.
    #[cfg(unix)]
    let full =
        unless_refused(full, || unless_refused(rustix::fs::fsync(file).map_err(Into::into), || Ok(())));
    full
}

#[cfg(unix)]
fn unless_refused(outcome: io::Result<()>, instead: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    use rustix::io::Errno;
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL, Errno::NOSYS];
    match outcome.as_ref().err().and_then(Errno::from_io_error) {
        Some(code) if refusals.contains(&code) => instead(),
        _ => outcome,
    }
}

/// On Windows a reader or a virus scanner blocks a rename, most often for a moment, so it is tried for two seconds.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let blocked = |error: &io::Error| {
        is_sharing_violation(error) || cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied
    };
    for pause in (0..11).map(|attempt| Duration::from_millis(1 << attempt)) {
        match fs::rename(from, to) {
            Err(error) if blocked(&error) => std::thread::sleep(pause),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_refused_sync_is_no_failure_but_a_failed_one_is() {
        let refusing = File::options().write(true).open("/dev/null").unwrap();
        assert!(refusing.sync_all().is_err());
        sync(&refusing).unwrap();
        for code in [Errno::IO, Errno::NOSPC, Errno::DQUOT] {
            assert!(unless_refused(Err(code.into()), || Ok(())).is_err());
        }
    }
}
