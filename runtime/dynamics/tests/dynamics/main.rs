//! The solver alone, on boxes, against closed forms and conservation laws.

mod contacts;
mod crushing;
mod joints;
mod scene;
