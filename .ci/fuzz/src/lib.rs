//! What the fuzz targets share.

use std::path::PathBuf;

use libfuzzer_sys::fuzzer_mutate;
use sunder_content::{Format, Loaded, Search};
use sunder_script::LuaData;

/// Loads these mods, or folders of them.
pub fn load(paths: Vec<PathBuf>) -> Loaded {
    sunder_content::load(&Search { paths, ..Search::default() }, &mut LuaData)
}

/// A real file as it is, and anything else behind a sound checksum, which no mutation would get past.
pub fn contained(format: Format, input: &[u8]) -> Vec<u8> {
    if input.starts_with(b"\x89SUNDER") { input.to_vec() } else { format.wrap(input) }
}

/// Unpacks a real file, so that real files are seeds. Three changes in four keep the MessagePack well formed.
pub fn mutate(format: Format, data: &mut [u8], mut size: usize, most: usize, seed: u32) -> usize {
    if let Ok(plain) = format.unwrap(Format::split(&data[..size]).0) {
        size = plain.len().min(most);
        data[..size].copy_from_slice(&plain[..size]);
    }
    let numbers = numbers(&data[..size]);
    if seed.is_multiple_of(4) || numbers.is_empty() {
        return fuzzer_mutate(data, size, most);
    }
    const FLOATS: [f32; 10] = [f32::NAN, f32::INFINITY, 1e30, -1e30, 1e9, 1e5, 1e-30, 0.0, -1.0, 2.0];
    let (at, choice) = (numbers[(seed >> 10) as usize % numbers.len()], (seed >> 2) as u8);
    let float = FLOATS[usize::from(choice) % FLOATS.len()];
    match data[at] {
        0xca => data[at + 1..at + 5].copy_from_slice(&float.to_be_bytes()),
        0xcb => data[at + 1..at + 9].copy_from_slice(&f64::from(float).to_be_bytes()),
        0xc2 | 0xc3 => data[at] ^= 1,
        marker @ 0xcc..=0xcf => data[at + 1 + usize::from(choice) % (1 << (marker - 0xcc))] = choice,
        _ => data[at] = [0, 1, 2, 3, choice / 2][usize::from(choice) % 5],
    }
    size
}

/// Where the numbers and booleans start, by the markers of the MessagePack specification.
fn numbers(bytes: &[u8]) -> Vec<usize> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(&marker) = bytes.get(at) {
        let sized = |width| width + bytes[at + 1..].iter().take(width).fold(0, |n, &byte| n << 8 | usize::from(byte));
        let rest = match marker {
            0xa0..=0xbf => usize::from(marker - 0xa0),
            0xc4..=0xc6 => sized(1 << (marker - 0xc4)),
            0xd9..=0xdb => sized(1 << (marker - 0xd9)),
            0xca..=0xd3 => 1 << (marker & 3),
            0xdc | 0xde => 2,
            0xdd | 0xdf => 4,
            _ => 0,
        };
        if matches!(marker, 0..=0x7f | 0xc2 | 0xc3 | 0xca..=0xcf) && at + rest < bytes.len() {
            found.push(at);
        }
        at += 1 + rest;
    }
    found
}
