//! The container of saves and recordings.
//!
//! | Bytes | Holds, little-endian |
//! |---|---|
//! | 8 | `\x89SUNDER\n` |
//! | 12 | the kind's name, padded with zeros |
//! | 4 | the format's version |
//! | 8, 8 | the length of the LZ4 block, and its length when unpacked |
//! | 8 | XXH3 of the 40 bytes above and the payload |
//! | the rest | the payload: one LZ4 block of MessagePack, with fields by name, and any padding |

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

use super::write_atomically;
use crate::Diagnostic;

/// Bytes of a stored file's contents, unpacked, unless its format allows more.
pub const MAX_STORED_BYTES: usize = 512 << 20;
/// Lists and records inside one another in a stored file.
pub const MAX_STORED_DEPTH: usize = 256;

const MAGIC: &[u8; 8] = b"\x89SUNDER\n";
const KIND_BYTES: usize = 12;
const CHECKED_BYTES: usize = 40;
const HEADER_BYTES: usize = CHECKED_BYTES + 8;
/// Past `FREE_BYTES`, no payload unpacks to more than this many times its size, so a small file cannot fill the memory.
const MAX_RATIO: usize = 16;
const FREE_BYTES: usize = 1 << 20;

/// A kind of stored file. Every version up to the present one must decode as the present type.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// What such a file is called, such as `save`: up to 12 lower-case letters, which also mark the file.
    pub kind: &'static str,
    /// The version that is written. Fields with defaults can be added without raising it.
    pub version: u32,
    /// The most that its contents take, unpacked.
    pub max_bytes: usize,
}

/// The first bytes of a file, which are enough to tell its kind.
pub fn file_head(file: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(HEADER_BYTES as u64).read_to_end(&mut head).map(|_| head)
}

impl Format {
    /// The kind of a file that begins so, if Sunder stored it.
    pub fn kind_of(head: &[u8]) -> Option<&str> {
        Some(str::from_utf8(head.strip_prefix(MAGIC)?.get(..KIND_BYTES)?).ok()?.trim_end_matches('\0'))
    }

    /// The bytes of a file that holds `value`.
    pub fn encode<T: Serialize + ?Sized>(&self, value: &T) -> Result<Vec<u8>, Diagnostic> {
        let plain = rmp_serde::to_vec_named(value)
            .map_err(|error| Diagnostic::error(format!("the {} cannot be made: {error}", self.kind)))?;
        if plain.len() > self.max_bytes {
            return Err(self.too_large());
        }
        Ok(self.wrap(&plain))
    }

    /// The value that [`Self::encode`] was given.
    pub fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Diagnostic> {
        let plain = self.unwrap(bytes)?;
        let mut reader = rmp_serde::Deserializer::from_read_ref(&plain);
        reader.set_max_depth(MAX_STORED_DEPTH);
        T::deserialize(&mut reader).map_err(|error| self.damaged(error))
    }

    /// Puts MessagePack into the container.
    pub fn wrap(&self, plain: &[u8]) -> Vec<u8> {
        let mut payload = lz4_flex::block::compress(plain);
        let packed = payload.len();
        payload.resize(packed.max(plain.len().saturating_sub(FREE_BYTES).div_ceil(MAX_RATIO)), 0);
        let mut bytes = Vec::with_capacity(HEADER_BYTES + payload.len());
        bytes.extend(MAGIC);
        bytes.extend(self.kind.bytes().chain([0; KIND_BYTES]).take(KIND_BYTES));
        bytes.extend(self.version.to_le_bytes());
        bytes.extend([packed, plain.len()].into_iter().flat_map(|length| (length as u64).to_le_bytes()));
        bytes.extend(checksum(&bytes, &payload).to_le_bytes());
        bytes.extend_from_slice(&payload);
        bytes
    }

    /// The first container of a row, its length when unpacked, and the rest. Only the lengths are looked at, and
    /// one that is cut short is all that there is.
    pub fn split(bytes: &[u8]) -> (&[u8], usize, &[u8]) {
        let length = |at: usize| {
            let number = bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |word| u64::from_le_bytes(*word));
            usize::try_from(number).unwrap_or(usize::MAX)
        };
        let payload = length(24).max(length(32).saturating_sub(FREE_BYTES).div_ceil(MAX_RATIO));
        let (first, rest) = bytes.split_at(payload.saturating_add(HEADER_BYTES).min(bytes.len()));
        (first, length(32), rest)
    }

    /// Takes the MessagePack out of the container.
    pub fn unwrap(&self, bytes: &[u8]) -> Result<Vec<u8>, Diagnostic> {
        if let (first, _, [_, ..]) = Format::split(bytes) {
            return self.unwrap(first).and(Err(self.damaged("it goes on past its end")));
        }
        let own = self.kind;
        let truncated = |detail: String| {
            Diagnostic::error(format!("the {own} is truncated: {detail}")).help("copy it again, or use an earlier one")
        };
        if !bytes.iter().zip(MAGIC).all(|(found, magic)| found == magic) {
            return Err(Diagnostic::error(format!("the file is not a Sunder {own}")).help("check its name"));
        }
        let Some((header, payload)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
            return Err(truncated(format!("it has only {} bytes", bytes.len())));
        };
        let number =
            |at: usize, size: usize| header[at..at + size].iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
        let (version, packed, unpacked) = (number(20, 4), number(24, 8), number(32, 8));
        if (payload.len() as u64) < packed {
            return Err(truncated(format!("it has {} of {} bytes", bytes.len(), packed.saturating_add(48))));
        }
        if checksum(&header[..CHECKED_BYTES], payload) != number(CHECKED_BYTES, 8) {
            return Err(self.damaged("its checksum is wrong"));
        }
        let kind = Format::kind_of(header).unwrap_or_default();
        if kind != own {
            let help = "`sunder run --load` opens a save, and `sunder replay` a recording";
            return Err(Diagnostic::error(format!("the file is a {}, not a {own}", kind.escape_debug())).help(help));
        }
        if version > self.version.into() {
            let message = format!("the {own} has format {version}, and this Sunder reads up to {}", self.version);
            return Err(Diagnostic::error(message).help("open it with a newer Sunder"));
        }
        if unpacked > self.max_bytes as u64 {
            return Err(self.too_large());
        }
        if unpacked as usize > payload.len() * MAX_RATIO + FREE_BYTES {
            return Err(self.damaged("its length is wrong"));
        }
        lz4_flex::block::decompress(&payload[..packed as usize], unpacked as usize).map_err(|error| self.damaged(error))
    }

    /// Writes `value` to `path` with [`write_atomically`].
    pub fn write<T: Serialize + ?Sized>(&self, path: &Path, value: &T) -> Result<(), Diagnostic> {
        write_atomically(path, &self.encode(value)?).map_err(|error| {
            Diagnostic::error(format!("cannot write the {} `{}`: {error}", self.kind, path.display()))
                .note("what was there before is untouched")
        })
    }

    /// Reads the file at `path`, which every error names.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<T, Diagnostic> {
        self.read_with_bytes(path).map(|(value, _)| value)
    }

    /// Reads a file, and gives its bytes too.
    pub fn read_with_bytes<T: DeserializeOwned>(&self, path: &Path) -> Result<(T, Vec<u8>), Diagnostic> {
        let read = || {
            let found = path.metadata()?;
            if !found.is_file() {
                return Err(io::Error::other("it is not a file"));
            }
            // What does not compress grows a little.
            let (limit, mut bytes) = ((self.max_bytes + self.max_bytes / 8) as u64, Vec::new());
            let wanted = if found.len() > limit { HEADER_BYTES as u64 } else { limit };
            File::open(path)?.take(wanted).read_to_end(&mut bytes).map(|_| bytes)
        };
        let failed = |error| Diagnostic::error(format!("the {} cannot be read: {error}", self.kind));
        let value = read().map_err(failed).and_then(|bytes| Ok((self.decode(&bytes)?, bytes)));
        value.map_err(|problem| Diagnostic { message: format!("`{}`: {}", path.display(), problem.message), ..problem })
    }

    /// The error for contents that make no sense.
    pub fn damaged(&self, why: impl std::fmt::Display) -> Diagnostic {
        let why: String = why.to_string().chars().take(200).filter(|letter| !letter.is_control()).collect();
        Diagnostic::error(format!("the {} is damaged: {why}", self.kind)).help("copy it again, or use an earlier one")
    }

    fn too_large(&self) -> Diagnostic {
        Diagnostic::error(format!("the {} is larger than the limit of {} MB", self.kind, self.max_bytes >> 20))
    }
}

fn checksum(header: &[u8], payload: &[u8]) -> u64 {
    let mut hash = Xxh3::new();
    hash.update(header);
    hash.update(payload);
    hash.digest()
}
