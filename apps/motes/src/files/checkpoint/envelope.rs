//! The head and checksum round a binary file. Every format keeps both, so that damage is never mistaken
//! for a newer version.

use super::value::{Taken, Value, each_field, unknown};

/// The magic, the format and the length of the whole file.
const HEAD: usize = 20;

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

    pub fn seal(mut out: Vec<u8>) -> Vec<u8> {
        let length = out.len() as u64 + 4;
        out[HEAD - 8..HEAD].copy_from_slice(&length.to_le_bytes());
        crc32fast::hash(&out).put(&mut out);
        out
    }

    /// The sections with tags 1 to `N`.
    pub fn sections<'a, const N: usize>(&self, bytes: &'a [u8]) -> Taken<[Option<&'a [u8]>; N]> {
        let mut sections = [None; N];
        each_field(self.contents(bytes)?, |tag, field| {
            let place = usize::from(tag).checked_sub(1).and_then(|index| sections.get_mut(index));
            place.map(|place| *place = Some(field)).ok_or_else(|| unknown("list of sections", tag))
        })?;
        Ok(sections)
    }

    /// What lies between the head and the checksum.
    fn contents<'a>(&self, bytes: &'a [u8]) -> Taken<&'a [u8]> {
        if !bytes.starts_with(self.magic) && !self.magic.starts_with(bytes) {
            return Err(format!("it is not a Motes {}", self.noun));
        }
        let size = bytes.len();
        if size < HEAD + 4 {
            return Err(format!("it is cut short, at {size} bytes"));
        }
        let length = u64::take(&bytes[HEAD - 8..HEAD])?;
        if length != size as u64 {
            return Err(format!("it is cut short or damaged: it has {size} bytes, and should have {length}"));
        }
        let (covered, checksum) = bytes.split_at(size - 4);
        if crc32fast::hash(covered) != u32::take(checksum)? {
            return Err("it is damaged: its checksum is wrong".into());
        }
        match u32::take(&bytes[8..12])? {
            format if format == self.format => Ok(&covered[HEAD..]),
            format => Err(format!(
                "it has format {format}, from a newer version of Motes; this one reads format {}",
                self.format
            )),
        }
    }
}
