//! From the bytes that editors save to UTF-8 with `\n` line ends.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::limits::MAX_TEXT_BYTES;
use crate::{Diagnostic, Origin, SourceFile};

const REMEDY: &str = "save the file as UTF-8";

/// Decodes the file `path` of the mod `mod_id`.
pub(crate) fn decode(mod_id: &str, path: &str, bytes: &[u8]) -> Result<Arc<SourceFile>, Diagnostic> {
    let file = |text: &str| {
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() };
        Arc::new(SourceFile { mod_id: mod_id.into(), path: path.into(), text })
    };
    let refuse = |cause: &str| Diagnostic::error(cause).at(Some(&Origin::file(mod_id, path))).help(REMEDY);
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
        text.filter(|_| odd.is_empty()).ok_or_else(|| refuse("the file starts as UTF-16, but is cut short or damaged"))
    };
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(refuse("the file is saved as UTF-32")),
        [b'{', b'\\', b'r', b't', b'f', ..] => {
            return Err(refuse("the file is saved as rich text (RTF)").help("save it as plain text"));
        }
        // Source starts with a mark or with ASCII, so in UTF-16 one of its first two bytes tells the order.
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes)?.into(),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes)?.into(),
        _ => String::from_utf8_lossy(bytes),
    };
    if text.contains('\0') {
        return Err(refuse("the file is not text: it holds zero bytes"));
    }
    let source = file(text.trim_start_matches('\u{FEFF}'));
    let is_utf16 = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, ..] | [0, ..]);
    match std::str::from_utf8(bytes) {
        Err(error) if !is_utf16 => {
            let (valid, rest) = bytes.split_at(error.valid_up_to());
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1;
            let cause = format!("byte {:#04X} is not UTF-8: the file may be saved as Windows-1252 (\"ANSI\")", rest[0]);
            Err(refuse(&cause).at(Some(&Origin::line(source, line))))
        }
        _ => Ok(source),
    }
}

/// Reads a regular file of at most `limit` bytes. Anything else, which could block or never end, is refused unopened.
pub(crate) fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    check_size(metadata.len(), limit)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    std::fs::File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(crate) fn check_size(size: u64, limit: u64) -> io::Result<()> {
    if size <= limit {
        return Ok(());
    }
    let cause = format!("it is {size} bytes, and the limit is {} MiB", limit >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, cause))
}

/// Reads one of the user's own files, which belong to no mod and need not exist.
pub(crate) fn read_user_file(path: &Path) -> Result<Option<Arc<SourceFile>>, Diagnostic> {
    match read_file(path, MAX_TEXT_BYTES) {
        Ok(bytes) => decode("", &path.to_string_lossy(), &bytes).map(Some),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Diagnostic::error(format!("cannot read `{}`: {error}", path.display()))),
    }
}
