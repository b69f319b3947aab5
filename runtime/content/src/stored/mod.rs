//! The files that Sunder writes for itself: one container, the mods that a file was made with, and atomic writing.

mod atomic;
mod container;
mod stamp;
mod value;

pub use atomic::{cannot_write, check_writable, real_path, write_atomically, write_atomically_with};
pub use container::{Format, MAX_STORED_BYTES, MAX_STORED_DEPTH, file_head};
pub use stamp::{ModChange, ModStamp};
