//! From a material's properties to its strength and its prices.

use super::{AMBIENT, Breakdown};

/// Less elongation than this is brittle.
const DUCTILE: f32 = 0.02;
/// Matter with no fracture toughness that is weaker than this is soil, Pa.
const SOIL: f32 = 5e6;
/// Griffith: a brittle solid is crushed by this many times its tensile strength.
const GRIFFITH: f32 = 8.0;
/// Excavation energy over crushing strength, where a material states none.
const EXCAVATION_INDEX: f32 = 0.05;
/// The fragment size for which rock's excavation energy is stated, m.
const RIPPED: f32 = 0.1;
/// The grain of powder, m.
const POWDER: f32 = 1e-6;
/// Soil bears this many times its unconfined strength.
const BEARING: f32 = 9.0;
/// Multiples of the overburden ρ·g·depth that resist a penetrator, and that digging lifts against.
const OVERBURDEN: [f32; 2] = [40.0, 10.0];
/// Soil is packed by Earth's gravity, m/s².
const GRAVITY: f32 = 9.81;
/// The share of its void that a hollow structure gives up before it packs solid.
const STROKE: f32 = 0.7;
/// A plug that shears out takes this share of the work of a dent.
const PLUG: f32 = 0.6;

/// What a material states, in SI units. The rest is estimated from it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Properties {
    /// kg/m³.
    pub density: f32,
    /// Young's modulus.
    pub modulus: Option<f32>,
    /// Stress at which it starts to flow.
    pub yield_strength: Option<f32>,
    /// Strength in tension.
    pub tensile: Option<f32>,
    /// Strength in compression.
    pub compressive: Option<f32>,
    /// Strain at failure.
    pub elongation: Option<f32>,
    /// Pa·√m.
    pub fracture_toughness: Option<f32>,
    /// J/(kg·K).
    pub specific_heat: Option<f32>,
    /// K.
    pub melting_point: Option<f32>,
    /// J/m³.
    pub excavation_energy: Option<f32>,
}

/// How matter gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureMode {
    /// It flows.
    Ductile,
    /// It cracks.
    Brittle,
    /// It is sheared and lifted.
    Granular,
}

/// What becomes of matter that has absorbed enough energy to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is pushed in, and stays.
    Dent,
    /// It is torn out.
    Tear,
    /// It comes off in pieces.
    Fracture,
    /// It becomes powder.
    Pulverise,
    /// It is dug out.
    Dig,
}

impl Outcome {
    /// What an event calls it.
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Dent => "dent",
            Outcome::Tear => "tear",
            Outcome::Fracture => "fracture",
            Outcome::Pulverise => "pulverise",
            Outcome::Dig => "dig",
        }
    }
}

/// How a volume is built from its material.
#[derive(Clone, Copy, Debug)]
pub struct Structure {
    /// Its density over the material's.
    pub fill: f32,
    /// 0 for open cells, 1 for box sections loaded along their length.
    pub box_section: f32,
    /// Its thickness over its width. A brittle plate fails in bending long before it is crushed.
    pub thinness: f32,
}

impl Structure {
    /// Matter in bulk, with no void.
    pub const BULK: Structure = Structure { fill: 1.0, box_section: 0.0, thinness: 1.0 };
}

/// How hard and how fast matter is loaded.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// m/s.
    pub speed: f32,
    /// Across the loaded zone, m. The strain rate is `speed` over this.
    pub width: f32,
    /// The speed of what is thrown, m/s.
    pub ejecta: f32,
    /// Whether the striker goes right through.
    pub pierced: bool,
}

/// A material as it is built, with every figure that the ledger needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matter {
    /// How it gives way.
    pub failure_mode: FailureMode,
    /// Voids included, kg/m³.
    pub density: f32,
    /// The stress that crushes it, Pa.
    pub strength: f32,
    /// The strain that it springs back from.
    pub elastic_strain: f32,
    /// The energy of a crack, Gc, J/m².
    pub crack_energy: f32,
    /// J/(m³·K), voids included.
    pub heat_capacity: f32,
    /// Kelvin above ambient at which it melts.
    pub melts_at: f32,
    ductility: f32,
    excavation: f32,
    /// √24·K / (ρ·c), m^(3/2)/s.
    grady: f32,
}

impl Matter {
    /// A material built in some way.
    pub fn new(stated: &Properties, structure: Structure) -> Matter {
        let positive = |value: Option<f32>| value.filter(|&value| value > 0.0);
        let (flow, tensile) = (positive(stated.yield_strength), positive(stated.tensile));
        let crush = positive(stated.compressive).or(tensile).or(flow).unwrap_or(2.0 * SOIL);
        let elongation = stated.elongation.unwrap_or(if flow.is_some() { 0.2 } else { 0.0 });
        let (failure_mode, solid) = if elongation >= DUCTILE {
            // The flow stress, halfway from yield to failure.
            (FailureMode::Ductile, flow.unwrap_or(crush).midpoint(tensile.or(flow).unwrap_or(crush)))
        } else if stated.fracture_toughness.is_none() && crush < SOIL {
            (FailureMode::Granular, crush)
        } else {
            (FailureMode::Brittle, tensile.map_or(crush, |tensile| crush.min(GRIFFITH * tensile)))
        };
        let modulus = stated.modulus.unwrap_or(1000.0 * solid);
        let flaw = if failure_mode == FailureMode::Ductile { 0.2 } else { 0.01 };
        let toughness = positive(stated.fracture_toughness).unwrap_or(flaw * solid);

        let fill = structure.fill.clamp(1e-4, 1.0);
        // Gibson and Ashby's 0.3·r^1.5, which holds for light foams, is led up to 1 for a full cell.
        let cells = solid * fill * fill.sqrt() * (0.3 + 0.7 * fill * fill * fill);
        // A square tube folds at 13.06·σ·c^⅓·t^(5/3), and its fill is 1 − (1 − 2t/c)².
        let wall = (1.0 - (1.0 - fill).sqrt()) / 2.0;
        let tubes = (13.06 * tensile.unwrap_or(solid) * libm::powf(wall, 5.0 / 3.0)).min(solid);
        let bending =
            if failure_mode == FailureMode::Brittle { (2.0 * structure.thinness).clamp(1e-3, 1.0) } else { 1.0 };
        let strength = (cells + (tubes - cells) * structure.box_section) * bending * bending;
        let index = if failure_mode == FailureMode::Granular { 1.0 } else { EXCAVATION_INDEX };
        Matter {
            failure_mode,
            density: stated.density * structure.fill,
            strength,
            elastic_strain: (solid * bending * bending / modulus).min(0.5),
            crack_energy: toughness * (toughness / modulus) * fill,
            heat_capacity: stated.density * structure.fill * stated.specific_heat.unwrap_or(900.0),
            melts_at: (stated.melting_point.unwrap_or(2000.0) - AMBIENT).max(0.0),
            ductility: elongation.max(STROKE * (1.0 - fill)).min(1.0),
            excavation: positive(stated.excavation_energy).unwrap_or(index * solid) * (strength / solid),
            grady: 24f32.sqrt() * toughness / (stated.density * modulus).sqrt(),
        }
    }

    /// The stress with which it resists a slow penetrator at `depth` under its surface, Pa.
    #[inline]
    pub fn resistance(&self, depth: f32) -> f32 {
        match self.failure_mode {
            FailureMode::Granular => {
                (BEARING * self.strength).max(self.excavation) + OVERBURDEN[0] * self.overburden(depth)
            }
            _ => self.strength,
        }
    }

    #[inline]
    fn overburden(&self, depth: f32) -> f32 {
        self.density * GRAVITY * depth.max(0.0)
    }

    /// Grady's fragment size at a strain rate, m. It has no bound at low rates.
    pub fn fragment_size(&self, strain_rate: f32) -> f32 {
        libm::powf(self.grady / strain_rate, 2.0 / 3.0)
    }

    /// The size of the fragments of a load, which is at most the loaded zone's, m.
    pub fn fragment(&self, load: &Load) -> f32 {
        self.fragment_size(load.speed / load.width).min(load.width).max(POWDER)
    }

    /// The cracks that cut a cubic metre into cubes of `size`, J/m³.
    pub fn cracking(&self, size: f32) -> f32 {
        3.0 * self.crack_energy / size
    }

    /// What a load does to it. Powder takes far more than fracture: the cracks around every micrometre.
    pub fn outcome(&self, load: &Load) -> Outcome {
        let dynamic = 0.5 * self.density * load.speed * load.speed;
        match self.failure_mode {
            FailureMode::Granular => Outcome::Dig,
            _ if dynamic > self.cracking(POWDER).max(self.strength) => Outcome::Pulverise,
            FailureMode::Brittle => Outcome::Fracture,
            FailureMode::Ductile if load.pierced || dynamic > self.strength => Outcome::Tear,
            FailureMode::Ductile => Outcome::Dent,
        }
    }

    /// What a cubic metre costs under a load, at `depth` under the surface, J/m³.
    pub fn price(&self, load: &Load, depth: f32) -> Breakdown {
        let fragments = 0.5 * self.density * load.ejecta * load.ejecta;
        let (thrown, size) = (Breakdown { fragments, ..Breakdown::default() }, self.fragment(load));
        match self.outcome(load) {
            Outcome::Dent => Breakdown { plastic: self.strength, ..Breakdown::default() },
            Outcome::Tear => Breakdown { plastic: PLUG * self.strength, separation: self.cracking(size), ..thrown },
            Outcome::Fracture => {
                // Bond's law of crushing. It never passes the stress that would crush the rock outright.
                let excavation = (self.excavation * (RIPPED / size).sqrt()).min(self.strength);
                Breakdown { excavation, separation: self.cracking(size), ..thrown }
            }
            Outcome::Pulverise if self.failure_mode == FailureMode::Ductile => {
                Breakdown { plastic: self.strength, separation: self.cracking(POWDER), ..thrown }
            }
            Outcome::Pulverise => {
                Breakdown { excavation: self.excavation, separation: self.cracking(POWDER), ..thrown }
            }
            // Reece's earthmoving equation: a term for cohesion, and one for weight that grows with depth.
            Outcome::Dig => {
                Breakdown { excavation: self.excavation + OVERBURDEN[1] * self.overburden(depth), ..thrown }
            }
        }
    }

    /// The energy that ends a whole piece of it, J/m³.
    pub fn endurance(&self) -> f32 {
        if self.failure_mode == FailureMode::Ductile { self.strength * self.ductility } else { self.excavation }
    }

    /// The rise in temperature that `joules` of heat give `volume` m³ of it, which stops at melting, K.
    pub fn warming(&self, joules: f32, volume: f32) -> f32 {
        if joules > 0.0 { (joules / (self.heat_capacity * volume)).min(self.melts_at) } else { 0.0 }
    }
}
