//! A scene in the part of an address after `#`, which no server sees. `docs/browser.md` has the format.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use motes::{Builtin, Error};

/// Every browser keeps an address of this many letters.
const LONGEST_LINK: usize = 60_000;
const LARGEST_SCENE: usize = 1 << 20;

/// What a link holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Shared {
    /// The scene.
    pub scene: Content,
    /// As for `--set`.
    pub overrides: Vec<String>,
}

/// The scene of a link.
#[derive(Debug, PartialEq, Eq)]
pub enum Content {
    /// One that the page has already.
    Builtin(Builtin),
    /// A scene file.
    Text(Vec<u8>),
}

impl Shared {
    /// What follows the `#`.
    pub fn write(&self) -> Result<String, Error> {
        let (mut link, size) = match &self.scene {
            Content::Builtin(builtin) => (format!("builtin={}", builtin.name), 0),
            Content::Text(text) => (
                format!("scene={}", BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(text, 9))),
                text.len(),
            ),
        };
        link.extend(self.overrides.iter().map(|text| format!("&set={}", BASE64.encode(text))));
        if link.len() > LONGEST_LINK || size > LARGEST_SCENE {
            return Err(Error::input("this world is too large for a link; save it as a scene instead"));
        }
        Ok(link)
    }

    /// Reads that.
    pub fn read(link: &str) -> Result<Self, Error> {
        let damaged =
            || Error::input("this link is damaged or cut short; ask for it again, and copy all of it");
        let too_large = |limit| Error::input(format!("this link is larger than the limit of {limit}"));
        if link.len() > LONGEST_LINK {
            return Err(too_large(format!("{LONGEST_LINK} letters")));
        }
        let decoded = |text| BASE64.decode(text).map_err(|_| damaged());
        let mut parts = link.split("&set=");
        let scene = match parts.next().and_then(|first| first.split_once('=')) {
            Some(("builtin", name)) => Content::Builtin(Builtin::named(name)?),
            Some(("scene", text)) => {
                match decompress_to_vec_zlib_with_limit(&decoded(text)?, LARGEST_SCENE) {
                    Ok(text) => Content::Text(text),
                    Err(error) if error.status == TINFLStatus::HasMoreOutput => {
                        return Err(too_large(format!("{LARGEST_SCENE} bytes of scene")));
                    }
                    Err(_) => return Err(damaged()),
                }
            }
            _ => return Err(damaged()),
        };
        let overrides = parts.map(|text| String::from_utf8(decoded(text)?).map_err(|_| damaged()));
        Ok(Self { scene, overrides: overrides.collect::<Result<_, _>>()? })
    }
}
