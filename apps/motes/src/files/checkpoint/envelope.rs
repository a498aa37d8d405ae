//! The head and checksum round a binary file. Every format keeps both, so that damage is never mistaken
//! for a newer version.

use super::value::{Taken, Value, each_field, unknown};

/// The magic, the format and the length of the whole file.
pub(super) const HEAD: usize = 20;

/// One kind of file.
pub(crate) struct Envelope {
    pub magic: &'static [u8; 8],
    pub format: u32,
    /// What messages call it.
    pub noun: &'static str,
}

impl Envelope {
    /// The start of a file. Add the contents, then [seal](Self::seal) it.
    pub fn head(&self) -> Vec<u8> {
        [&self.magic[..], &self.format.to_le_bytes(), &[0; 8]].concat()
    }

    /// The start of a file whose contents will have so many bytes.
    pub fn head_for(&self, contents: u64) -> Vec<u8> {
        [&self.head()[..HEAD - 8], &(HEAD as u64 + contents + 4).to_le_bytes()].concat()
    }

    pub fn seal(mut out: Vec<u8>) -> Vec<u8> {
        let length = out.len() as u64 + 4;
        out[HEAD - 8..HEAD].copy_from_slice(&length.to_le_bytes());
        crc32fast::hash(&out).put(&mut out);
        out
    }

    /// The sections with tags 1 to `N`.
    pub fn sections<'a, const N: usize>(&self, bytes: &'a [u8]) -> Taken<[Option<&'a [u8]>; N]> {
        let mut sections = [None; N];
        let (covered, checksum) = bytes.split_at(bytes.len().saturating_sub(4));
        self.check(bytes, bytes.len() as u64, || Ok(crc32fast::hash(covered) == u32::take(checksum)?))?;
        each_field(&covered[HEAD..], |tag, field| {
            let place = usize::from(tag).checked_sub(1).and_then(|index| sections.get_mut(index));
            place.map(|place| *place = Some(field)).ok_or_else(|| unknown("list of sections", tag))
        })?;
        Ok(sections)
    }

    /// Checks a file of some size that begins with these bytes.
    pub fn check(&self, bytes: &[u8], size: u64, checksum_holds: impl FnOnce() -> Taken<bool>) -> Taken<()> {
        if !bytes.starts_with(self.magic) && !self.magic.starts_with(bytes) {
            return Err(format!("it is not a Motes {}", self.noun));
        }
        if size < HEAD as u64 + 4 || bytes.len() < HEAD {
            return Err(format!("it is cut short, at {size} bytes"));
        }
        let length = u64::take(&bytes[HEAD - 8..HEAD])?;
        if length != size {
            return Err(format!("it is cut short or damaged: it has {size} bytes, and should have {length}"));
        }
        if !checksum_holds()? {
            return Err("it is damaged: its checksum is wrong".into());
        }
        match u32::take(&bytes[8..12])? {
            format if format == self.format => Ok(()),
            format => Err(format!(
                "it has format {format}, from a newer version of Motes; this one reads format {}",
                self.format
            )),
        }
    }
}
