//! Sound files.

use super::{assert_problems, load_with};

const BELL: &str = r#"[Material(id: "bell", density: 8000, impactSound: "a.wav")]"#;

/// Silence, in 16 bits.
fn wav(tag: u16, channels: u16, rate: u32, frames: u32) -> Vec<u8> {
    let (align, bytes) = (2 * channels, 2 * u32::from(channels) * frames);
    let words = [tag, channels].map(u16::to_le_bytes).concat();
    let rates = [rate, rate * u32::from(align)].map(u32::to_le_bytes).concat();
    let format = [words, rates, [align, 16].map(u16::to_le_bytes).concat()].concat();
    let (size, samples) = ((36 + bytes).to_le_bytes(), vec![0; bytes as usize]);
    [b"RIFF", &size[..], b"WAVEfmt \x10\0\0\0", &format, b"data", &bytes.to_le_bytes(), &samples].concat()
}

#[test]
fn a_file_that_would_not_play_is_named_with_the_cause() {
    assert_problems(&load_with(BELL, &[("a.wav", &wav(1, 2, 8000, 240_000))]).diagnostics, &[]);
    for (file, cause) in [
        (Vec::new(), "the file is empty"),
        (b"ID3\x04".to_vec(), "neither WAV nor Ogg Vorbis"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "Git LFS pointer"),
        (wav(2, 1, 8000, 10), "compressed"),
        (wav(1, 6, 8000, 10), "6 channels"),
        (wav(1, 1, 0, 10), "0 Hz"),
        (wav(1, 1, 8000, 0), "no samples"),
        (wav(1, 1, 8000, 248_000), "31.0 s, and the limit is 30 s"),
        ([&b"OggS"[..], &[0; 40]].concat(), "damaged"),
    ] {
        assert_problems(&load_with(BELL, &[("a.wav", &file)]).diagnostics, &[cause]);
    }
    assert_problems(&load_with(BELL, &[]).diagnostics, &["a.wav"]);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let whole = wav(1, 1, 8000, 2);
    for length in 0..whole.len() {
        assert_problems(&load_with(BELL, &[("a.wav", &whole[..length])]).diagnostics, &["1: cannot play the sound"]);
    }
}

#[test]
fn a_section_s_own_sounds_are_checked_too() {
    let section = r#"[Section(id: "gong", shape: (box: (1, 1, 1)), breakSound: ["a.wav", "script.lua"])]"#;
    assert_problems(&load_with(section, &[("a.wav", &wav(1, 1, 8000, 2))]).diagnostics, &["script.lua"]);
}
