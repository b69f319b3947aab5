//! What parts are made of.

use std::sync::Arc;

use crate::{Color, FractureStyle, Name, Node, record};

/// The material of whatever names none.
pub const DEFAULT_MATERIAL: &str = "wood";

const PLAIN: Color = Color([0.62, 0.62, 0.62, 1.0]);
const FRICTION: f32 = 0.6;
const RESTITUTION: f32 = 0.1;
const ROUGHNESS: f32 = 0.8;
/// How far toward white a cut face is, unless the material says otherwise.
pub(super) const INNER_LIGHTNESS: f32 = 0.3;

record! {
    /// What a part is made of: how heavy, how strong, and how it looks.
    #[derive(PartialEq)]
    pub struct Material("a material") {
        /// Its name.
        id: Name,
        /// kg/m³.
        density: f32; in 1e-3..=1e6,
        /// Young's modulus, Pa.
        modulus: Option<f32>; in 1.0..=1e15,
        /// Stress at which it starts to flow, Pa.
        yield_strength: Option<f32>; in 0.0..=1e15,
        /// Strength in tension, Pa.
        tensile: Option<f32>; in 0.0..=1e15,
        /// Strength in compression, Pa.
        compressive: Option<f32>; in 0.0..=1e15,
        /// Strength in shear, Pa.
        shear: Option<f32>; in 0.0..=1e15,
        /// Strain at failure, as a fraction.
        elongation: Option<f32>; in 0.0..=100.0,
        /// Resistance to a crack's growth, Pa·√m.
        fracture_toughness: Option<f32>; in 0.0..=1e15,
        /// J/(kg·K).
        specific_heat: Option<f32>; in 1e-3..=1e6,
        /// K.
        melting_point: Option<f32>; in 0.0..=1e6,
        /// Work to dig it out, J/m³.
        excavation_energy: Option<f32>; in 0.0..=1e15,
        /// Coefficient of friction.
        friction: f32 = FRICTION; in 0.0..=100.0,
        /// Share of the closing speed that a bounce gives back.
        restitution: f32 = RESTITUTION; in 0.0..=1.0,
        /// Colour of the outside. An opacity under 1 makes it translucent.
        color: Color = PLAIN,
        /// Colour of cut faces. Left out, it is a lighter `color`.
        inner_color: Color = PLAIN.lighter(INNER_LIGHTNESS),
        /// 0 for paint or stone, 1 for bare metal.
        metallic: f32 = 0.0; in 0.0..=1.0,
        /// 0 for a mirror, 1 for chalk.
        roughness: f32 = ROUGHNESS; in 0.0..=1.0,
        /// Light that it gives off, as a multiple of `color`.
        glow: f32 = 0.0; in 0.0..=1000.0,
        /// How it cracks, unless a body says otherwise.
        fracture: Option<FractureStyle>,
        /// Any value, kept for scripts.
        user_data: Option<Arc<Node>>,
    }
}

impl Default for Material {
    /// What stands in when no mod defines the default material.
    fn default() -> Self {
        Self {
            id: DEFAULT_MATERIAL.into(),
            density: 700.0,
            modulus: None,
            yield_strength: None,
            tensile: None,
            compressive: None,
            shear: None,
            elongation: None,
            fracture_toughness: None,
            specific_heat: None,
            melting_point: None,
            excavation_energy: None,
            friction: FRICTION,
            restitution: RESTITUTION,
            color: PLAIN,
            inner_color: PLAIN.lighter(INNER_LIGHTNESS),
            metallic: 0.0,
            roughness: ROUGHNESS,
            glow: 0.0,
            fracture: None,
            user_data: None,
        }
    }
}
