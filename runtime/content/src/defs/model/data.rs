//! The bytes of a glTF file: buffers, accessors and images, all bounds-checked.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Image, Index, Root};

use super::files::{self, MAX_BYTES};
use crate::{FileRef, ModSet};

/// Extensions that a file may require: they change nothing that is read here, or only its number formats.
const UNDERSTOOD: [&str; 3] = ["KHR_mesh_quantization", "KHR_materials_unlit", "KHR_lights_punctual"];
const GLB_HEADER: usize = 12;

/// A parsed file with its buffers.
pub(super) struct Document<'a> {
    pub(super) root: Arc<Root>,
    file: &'a FileRef,
    mods: &'a ModSet,
    buffers: Vec<Vec<u8>>,
    images: HashMap<usize, Arc<[u8]>>,
    bytes: usize,
}

/// The item that `index` names.
pub(super) fn item<'a, T>(items: &'a [T], index: Index<T>, what: &str) -> Result<&'a T, String> {
    items.get(index.value()).ok_or_else(|| format!("it has no {what} {}", index.value()))
}

fn parse(bytes: &[u8]) -> Result<gltf::Gltf, String> {
    if matches!(bytes, [b'g', b'l', b'T', b'F', _, _, _, _, length, 0, 0, 0, ..] if usize::from(*length) < GLB_HEADER) {
        return Err("its header is damaged".into());
    }
    gltf::Gltf::from_slice_without_validation(bytes)
        .map_err(|error| format!("it is cut short or is not glTF ({error})"))
}

/// The names of the buffers and images that are not inside the file.
pub(super) fn named_files(bytes: &[u8]) -> Vec<String> {
    let Root { buffers, images, .. } = parse(bytes).map(|gltf| gltf.document.into_json()).unwrap_or_default();
    let uris = buffers.into_iter().map(|buffer| buffer.uri).chain(images.into_iter().map(|image| image.uri));
    uris.flatten().filter(|uri| !uri.starts_with("data:")).map(|uri| unescape(&uri)).collect()
}

impl<'a> Document<'a> {
    pub(super) fn open(bytes: &[u8], file: &'a FileRef, mods: &'a ModSet) -> Result<Self, String> {
        let gltf = parse(bytes)?;
        let (root, mut blob) = (Arc::new(gltf.document.into_json()), gltf.blob);
        if let Some(name) = root.extensions_required.iter().find(|name| !UNDERSTOOD.contains(&name.as_str())) {
            return Err(format!("it requires the extension {name}, which is not supported"));
        }
        let mut document =
            Self { root: root.clone(), file, mods, buffers: Vec::new(), images: HashMap::new(), bytes: 0 };
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => document.fetch(uri)?,
                None => blob.take().ok_or("a buffer has no data")?,
            };
            document.charge(bytes.len())?;
            document.buffers.push(bytes);
        }
        Ok(document)
    }

    fn charge(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        if self.bytes > MAX_BYTES { Err(format!("its data is over {} MiB", MAX_BYTES >> 20)) } else { Ok(()) }
    }

    /// The bytes of a data URI, or of a file in the model's own mod.
    fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) = data.split_once(";base64,").ok_or("a data URI is not base64")?;
            return STANDARD.decode(text).map_err(|error| format!("a data URI is damaged ({error})"));
        }
        files::beside(self.file, &unescape(uri), self.mods)
    }

    fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), String> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = self.buffers.get(view.buffer.value()).ok_or("a buffer view has no buffer")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..view.byte_length.0 as usize));
        Ok((bytes.ok_or("a buffer is cut short")?, view.byte_stride.map(|stride| stride.0)))
    }

    /// The elements of an accessor, `N` numbers each. More than `limit` of them is an error.
    pub(super) fn read<const N: usize>(&self, index: Index<Accessor>, limit: usize) -> Result<Vec<[f64; N]>, String> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let wrong = |what: &str| format!("accessor {} {what}", index.value());
        let (Checked::Valid(component), Checked::Valid(kind)) = (accessor.component_type, accessor.type_) else {
            return Err(wrong("has an unknown type"));
        };
        if kind.multiplicity() != N {
            return Err(wrong("has the wrong type for its use"));
        }
        let view = accessor.buffer_view.filter(|_| accessor.sparse.is_none());
        let (bytes, stride) = self.view(view.ok_or_else(|| wrong("is sparse or compressed"))?)?;
        if accessor.count.0 > limit as u64 {
            return Err(wrong(&format!("has more than {limit} elements")));
        }
        let size = component.0.size();
        let stride = stride.unwrap_or(0).max(size * N);
        let start = accessor.byte_offset.map_or(0, |offset| offset.0 as usize);
        let mut elements = bytes.get(start..).unwrap_or_default().chunks(stride);
        let mut read = |_| {
            let bytes = elements.next().and_then(|bytes| bytes.get(..size * N)).ok_or_else(|| wrong("is cut short"))?;
            let numbers: [f64; N] =
                std::array::from_fn(|at| number(&bytes[at * size..], component.0, accessor.normalized));
            let finite = numbers.iter().all(|number| number.is_finite());
            if finite { Ok(numbers) } else { Err(wrong("holds a number that is NaN or infinite")) }
        };
        (0..accessor.count.0).map(&mut read).collect()
    }

    /// An image file, still encoded.
    pub(super) fn image(&mut self, index: Index<Image>) -> Result<Arc<[u8]>, String> {
        if let Some(known) = self.images.get(&index.value()) {
            return Ok(known.clone());
        }
        let image = item(&self.root.images, index, "image")?;
        let bytes: Arc<[u8]> = match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.view(view)?.0.into(),
            (None, Some(uri)) => self.fetch(uri)?.into(),
            (None, None) => return Err("an image has no data".into()),
        };
        self.charge(bytes.len())?;
        files::check_image(&bytes)?;
        self.images.insert(index.value(), bytes.clone());
        Ok(bytes)
    }
}

/// The number at the start of `bytes`, which hold at least one.
fn number(bytes: &[u8], component: ComponentType, normalized: bool) -> f64 {
    let (value, full) = match component {
        ComponentType::I8 => (f64::from(bytes[0] as i8), 127.0),
        ComponentType::U8 => (f64::from(bytes[0]), 255.0),
        ComponentType::I16 => (f64::from(i16::from_le_bytes([bytes[0], bytes[1]])), 32767.0),
        ComponentType::U16 => (f64::from(u16::from_le_bytes([bytes[0], bytes[1]])), 65535.0),
        ComponentType::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    };
    if normalized { (value / full).max(-1.0) } else { value }
}

/// Undoes a URI's percent escapes.
fn unescape(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned()
}
