//! From the bytes that editors save to UTF-8 with `\n` line ends.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::limits::MAX_TEXT_BYTES;
use crate::{Diagnostic, Origin, SourceFile};

/// What a zero in decoded text means.
pub(crate) const ZERO_BYTES: &str = "holds zero bytes: it is not text, or is UTF-32, or UTF-16 with no byte-order mark";

/// Decodes the file `path` of the mod `mod_id`: as UTF-8, unless a byte-order mark says UTF-16.
pub(crate) fn decode(mod_id: &str, path: &str, bytes: &[u8]) -> Result<Arc<SourceFile>, Diagnostic> {
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    // Some tools add a mark to a file that has one.
    let text = text.trim_start_matches('\u{FEFF}');
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() };
    let source = Arc::new(SourceFile { mod_id: mod_id.into(), path: path.into(), text });
    let (cause, origin) = if source.text.contains('\0') {
        (format!("the file {ZERO_BYTES}"), Origin::file(mod_id, path))
    } else if has_errors {
        let before = source.text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let cause = format!(
            "this line is not {}: the file may be damaged, or saved as Windows-1252 (\"ANSI\")",
            encoding.name()
        );
        (cause, Origin::line(source.clone(), before.matches('\n').count() as u32 + 1))
    } else {
        return Ok(source);
    };
    Err(Diagnostic::error(cause).at(Some(&origin)).help("save the file as UTF-8"))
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
