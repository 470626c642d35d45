//! A parcel as the text after an address's `#`.
//!
//! That is `open=` and then, in URL-safe Base64, a zlib stream. In it each file has a line with
//! its length and its path, and then its bytes.

use super::Parcel;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{Compression, read::ZlibDecoder, read::ZlibEncoder};
use std::io::Read;

const KEY: &str = "open=";
/// Browsers take a little more.
const MOST_CHARACTERS: usize = 1_000_000;
/// The largest level is half of this.
const MOST_BYTES: usize = 32 << 20;
const MOST_FILES: usize = 1000;
const DAMAGED: &str = "This link is damaged. It may have been cut short when it was sent: ask for it again, or for the file.";

impl Parcel {
    /// The text for an address, unless that would be too long.
    pub fn to_link(&self) -> Result<String, String> {
        let mut plain = Vec::new();
        for (path, bytes) in &self.0 {
            let path = path.to_string_lossy().replace(char::is_control, "").replace('\\', "/");
            plain.extend(format!("{} {path}\n", bytes.len()).bytes().chain(bytes.iter().copied()));
        }
        let mut packed = Vec::new();
        let is_small = plain.len() <= MOST_BYTES && self.0.len() <= MOST_FILES;
        let is_packed = is_small
            && ZlibEncoder::new(&*plain, Compression::default()).read_to_end(&mut packed).is_ok();
        let link = KEY.to_owned() + &URL_SAFE_NO_PAD.encode(packed);
        match is_packed && link.len() <= MOST_CHARACTERS {
            true => Ok(link),
            false => Err("This is too large for a link. Download it, and send the file.".into()),
        }
    }

    /// Reads such a text, whoever wrote it.
    pub fn from_link(link: &str) -> Result<Self, String> {
        if link.len() > MOST_CHARACTERS {
            return Err("This link is too long: the limit is 1,000,000 characters.".into());
        }
        let code = link
            .strip_prefix(KEY)
            .ok_or("This link holds no level or lesson that this release knows.")?;
        // A link in a message picks up the full stop or the bracket after it.
        let code = code.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '=']);
        let (packed, mut plain) = (URL_SAFE_NO_PAD.decode(code).or(Err(DAMAGED))?, Vec::new());
        ZlibDecoder::new(&*packed)
            .take(MOST_BYTES as u64 + 1)
            .read_to_end(&mut plain)
            .or(Err(DAMAGED))?;
        if plain.len() > MOST_BYTES {
            return Err(format!(
                "This link holds more than the limit of {} MiB.",
                MOST_BYTES >> 20
            ));
        }
        Ok(Self(split(&plain).ok_or(DAMAGED)?))
    }
}

fn split(mut rest: &[u8]) -> Option<Vec<(std::path::PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    while !rest.is_empty() && files.len() < MOST_FILES {
        let (line, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
        let (length, path) = str::from_utf8(line).ok()?.trim_end_matches('\n').split_once(' ')?;
        let bytes;
        (bytes, rest) = after.split_at_checked(length.parse().ok()?)?;
        files.push((path.into(), bytes.into()));
    }
    (rest.is_empty() && !files.is_empty()).then_some(files)
}
