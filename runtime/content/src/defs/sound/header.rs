//! Checks the framing of a sound file, so that a build with no decoder still refuses what would not play.

use std::ops::RangeInclusive;

/// Frames a second.
const RATES: RangeInclusive<u64> = 4000..=192_000;
const CUT_SHORT: &str = "the file is cut short";

/// How long a WAV or Ogg Vorbis file lasts, or what is wrong with it.
pub(super) fn seconds(bytes: &[u8]) -> Result<f64, String> {
    let Stream { channels, rate, frames } = match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', chunks @ ..] => wav(chunks)?,
        [b'O', b'g', b'g', b'S', ..] => ogg(bytes)?,
        [] => return Err("the file is empty".into()),
        _ if bytes.starts_with(b"version https://git-lfs") => return Err("the file is a Git LFS pointer".into()),
        _ => return Err("it is neither WAV nor Ogg Vorbis".into()),
    };
    if !(1..=2).contains(&channels) {
        Err(format!("it has {channels} channels"))
    } else if !RATES.contains(&rate) {
        Err(format!("its rate of {rate} Hz is not from {} to {}", RATES.start(), RATES.end()))
    } else if frames == 0 {
        Err("it has no samples".into())
    } else {
        Ok(frames as f64 / rate as f64)
    }
}

struct Stream {
    channels: u64,
    rate: u64,
    frames: u64,
}

/// A little-endian number.
fn field(bytes: &[u8], at: usize, length: usize) -> Result<u64, &'static str> {
    Ok(bytes.get(at..at + length).ok_or(CUT_SHORT)?.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte)))
}

fn wav(mut chunks: &[u8]) -> Result<Stream, &'static str> {
    const PCM: u64 = 1;
    const FLOAT: u64 = 3;
    const EXTENSIBLE: u64 = 0xfffe;
    let mut format: &[u8] = &[];
    let samples = loop {
        let length = field(chunks, 4, 4)? as usize;
        let body = chunks[8..].get(..length).ok_or(CUT_SHORT)?;
        match &chunks[..4] {
            b"fmt " => format = body,
            b"data" => break body,
            _ => {}
        }
        chunks = chunks.get(8 + length + length % 2..).ok_or(CUT_SHORT)?;
    };
    let (tag, channels, bits) = (field(format, 0, 2)?, field(format, 2, 2)?, field(format, 14, 2)?);
    let tag = if tag == EXTENSIBLE { field(format, 24, 2)? } else { tag };
    if !matches!((tag, bits), (PCM, 8 | 16 | 24 | 32) | (FLOAT, 32 | 64)) {
        return Err("its samples are compressed");
    }
    Ok(Stream { channels, rate: field(format, 4, 4)?, frames: samples.len() as u64 / (channels * bits / 8).max(1) })
}

/// Walks the pages (RFC 3533). The first holds Vorbis' identification header, and the last the count of frames.
fn ogg(mut pages: &[u8]) -> Result<Stream, &'static str> {
    let mut identity = None;
    loop {
        let segments = field(pages, 26, 1)? as usize;
        let lengths = pages.get(27..27 + segments).ok_or(CUT_SHORT)?;
        let end = 27 + segments + lengths.iter().map(|&length| usize::from(length)).sum::<usize>();
        let (page, rest) = pages.split_at_checked(end).ok_or(CUT_SHORT)?;
        if !page.starts_with(b"OggS") || u64::from(checksum(page)) != field(page, 22, 4)? {
            return Err("the file is damaged");
        }
        let identity = *identity.get_or_insert(&page[27 + segments..]);
        if !identity.starts_with(b"\x01vorbis") {
            return Err("it is an Ogg file, but not Vorbis");
        }
        let is_last = page[5] & 4 != 0;
        if is_last {
            let (channels, rate) = (field(identity, 11, 1)?, field(identity, 12, 4)?);
            return Ok(Stream { channels, rate, frames: field(page, 6, 8)? });
        }
        pages = rest;
    }
}

/// Ogg's CRC of a page, in which the four bytes that hold it count as zero.
fn checksum(page: &[u8]) -> u32 {
    let bytes = page[..22].iter().chain(&[0; 4]).chain(&page[26..]);
    bytes.fold(0, |sum, &byte| {
        (0..8).fold(sum ^ u32::from(byte) << 24, |sum, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7))
    })
}
