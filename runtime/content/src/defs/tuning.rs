//! The tuning constants: every key of `sunder.set`, with its default and its range.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::{AnyKey, Decode, Decoder, Diagnostic, Name, Node, Type, Value};

const ANY: f32 = 1e12;
const INF: f32 = f32::INFINITY;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// One value for the whole world or level.
    World,
    /// A zone or a body may have its own.
    Body,
}

macro_rules! keys {
    ($($(#[doc = $doc:literal])+ $key:ident $name:literal: $ty:ident = $default:expr, $range:expr, $reach:ident;)+) => {
        /// A tuning constant.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key {
            /// Acceleration of free fall, m/s².
            Gravity,
            $($(#[doc = $doc])+ $key,)+
        }

        impl Key {
            /// Every key, in the order of the reference page.
            pub const ALL: &[Key] = &[Key::Gravity, $(Key::$key),+];

            /// What a modder types.
            pub fn name(self) -> &'static str {
                match self { Key::Gravity => "gravity", $(Key::$key => $name,)+ }
            }

            /// What it means, with its unit.
            pub fn doc(self) -> &'static str {
                match self {
                    Key::Gravity => "Acceleration of free fall, m/s².",
                    $(Key::$key => concat!($($doc),+).trim_start(),)+
                }
            }

            /// The type of its value.
            pub fn schema(self) -> Type {
                match self { Key::Gravity => Vec3::schema(), $(Key::$key => <$ty>::schema(),)+ }
            }

            /// The value where no scope sets one.
            pub fn default_value(self) -> Tuned {
                match self {
                    Key::Gravity => Tuned::Vector(Vec3::new(0.0, -9.81, 0.0)),
                    $(Key::$key => Tuned::Number($default),)+
                }
            }

            /// Whether a zone or a body may have its own value.
            pub fn per_body(self) -> bool {
                match self { Key::Gravity => true, $(Key::$key => Reach::$reach == Reach::Body,)+ }
            }

            /// The numbers it takes; for gravity, along each axis.
            pub fn range(self) -> RangeInclusive<f32> {
                match self { Key::Gravity => -1e4..=1e4, $(Key::$key => $range,)+ }
            }

            fn read(self, node: &Node, cx: &mut Decoder) -> Option<Tuned> {
                match self {
                    Key::Gravity => Vec3::decode(node, cx).map(Tuned::Vector),
                    $(Key::$key => match node.value {
                        Value::Number(number) if number.is_infinite() => Some(Tuned::Number(number as f32)),
                        _ => <$ty>::decode(node, cx).map(|number| Tuned::Number(f64::from(number) as f32)),
                    },)+
                }
            }
        }
    };
}

keys! {
    /// Contact impulse that breaks a part with no durability of its own, N·s.
    Toughness "toughness": f32 = INF, 1e-6..=INF, Body;
    /// The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
    DamageThreshold "damageThreshold": f32 = 0.0, 0.0..=ANY, Body;
    /// Multiplies the impulse above the threshold.
    DamageScale "damageScale": f32 = 1.0, 0.0..=ANY, Body;
    /// How many pieces a convex body breaks into.
    Pieces "pieces": u32 = 6.0, 0.0..=1024.0, Body;
    /// Speed at which pieces leave the point of the break, m/s.
    Burst "burst": f32 = 1.5, 0.0..=1e3, Body;
    /// How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
    MaxGenerations "maxGenerations": u32 = 2.0, 1.0..=8.0, Body;
    /// After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the
    /// cells around it.
    CrackSpread "crackSpread": f32 = 0.25, 0.0..=1.0, Body;
    /// The number of cells that a strike cuts a body into, if the body is not pre-cut.
    StrikeCells "strikeCells": u32 = 40.0, 2.0..=1024.0, Body;
    /// Pieces alive at once. A break that would pass it leaves none.
    MaxPieces "maxPieces": u32 = 20_000.0, 0.0..=20_000.0, World;
    /// Seconds that a piece lives.
    DebrisLifetime "debrisLifetime": f32 = 30.0, 0.0..=INF, Body;
    /// The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
    Buoyancy "buoyancy": f32 = 1.0, 0.0..=1.0, Body;
    /// A piece is retired when a body this many times its mass sinks into it.
    CrushRatio "crushRatio": f32 = 100.0, 1.0..=INF, World;
    /// Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in
    /// clumps, and turns tiny pieces into particles.
    Governor "governor": bool = 1.0, 0.0..=1.0, Body;
    /// The governor's budget of bodies that are awake.
    AwakeBudget "awakeBudget": u32 = 1500.0, 1.0..=INF, World;
    /// The governor's budget of contact patches.
    ContactBudget "contactBudget": u32 = 8000.0, 1.0..=INF, World;
    /// The governor's budget of new bodies from breaks in one tick.
    BirthBudget "birthBudget": u32 = 1500.0, 1.0..=INF, World;
    /// While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
    ClumpParts "clumpParts": u32 = 6.0, 1.0..=64.0, Body;
    /// While over budget, pieces smaller than this become particles, m. The size grows with the overload.
    DustSize "dustSize": f32 = 0.15, 0.0..=1e3, Body;
    /// While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The
    /// speed grows with the overload.
    SettleSpeed "settleSpeed": f32 = 0.3, 0.0..=1e3, Body;
    /// Contacts that close more slowly do no damage and raise no event, m/s.
    MinImpactSpeed "minImpactSpeed": f32 = 0.5, 0.01..=INF, World;
    /// Impulse that one hit point stands for, N·s.
    ImpulsePerDamage "impulsePerDamage": f32 = 10.0, 1e-6..=ANY, Body;
    /// Seconds over which a hit acts: force is impulse over this.
    ContactTime "contactTime": f32 = 1.0 / 60.0, 1e-6..=10.0, Body;
    /// Hit points of a ram for each tonne and m/s.
    RamLinear "ramLinear": f32 = 0.15, 0.0..=1e6, Body;
    /// Hit points of a ram for each tonne and (m/s)².
    RamQuadratic "ramQuadratic": f32 = 0.01875, 0.0..=1e6, Body;
    /// Share of its greatest health at which a structure collapses.
    CollapseThreshold "collapseThreshold": f32 = 0.05, 0.0..=1.0, Body;
    /// The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It
    /// always loses at least one.
    CollapseRate "collapseRate": f32 = 0.01, 0.0..=1.0, Body;
    /// Speed at which severed islands leave the cut, m/s.
    SeverKick "severKick": f32 = 1.0, 0.0..=1e3, Body;
    /// Least speed at which a destroyed part leaves, m/s.
    DetachKickMin "detachKickMin": f32 = 2.0, 0.0..=1e3, Body;
    /// Greatest speed at which a destroyed part leaves, m/s.
    DetachKickMax "detachKickMax": f32 = 5.0, 0.0..=1e3, Body;
    /// Least spin of a destroyed part, rad/s.
    DetachSpinMin "detachSpinMin": f32 = 1.0, 0.0..=100.0, Body;
    /// Greatest spin of a destroyed part, rad/s.
    DetachSpinMax "detachSpinMax": f32 = 4.0, 0.0..=100.0, Body;
    /// Share that each bond or joint after the first adds to a part's strength.
    AttachmentBias "attachmentBias": f32 = 0.0, 0.0..=100.0, Body;
    /// Multiplies a strength taken from the material, which is tensile strength × cross-section.
    StrengthScale "strengthScale": f32 = 1.0, 1e-9..=1e6, Body;
    /// Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
    BondStrength "bondStrength": f32 = 1.0, 1e-6..=INF, Body;
    /// Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
    Pressure "pressure": f32 = 0.0, 0.0..=ANY, Body;
    /// Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
    LoadSmoothing "loadSmoothing": f32 = 0.05, 1e-3..=10.0, Body;
    /// A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
    MinBearingParts "minBearingParts": u32 = 6.0, 1.0..=1e6, Body;
    /// The budget for stress solves in one tick, in units of 10 to 30 ns. Work beyond it waits for the next tick.
    LoadWork "loadWork": u32 = 500_000.0, 10_000.0..=1e8, World;
    /// The damage that makes a cubic metre of crater, in hit points.
    MarkCost "markCost": f32 = 8.0, 1e-3..=ANY, Body;
    /// A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it
    /// shrinks with the cell's volume.
    MinChunkVolume "minChunkVolume": f32 = 1.0, 0.0..=ANY, Body;
    /// Smaller craters leave no mark, m.
    MarkMinRadius "markMinRadius": f32 = 0.15, 0.0..=1e6, Body;
    /// A hit joins a mark within this many of its own radii.
    MarkMergeReach "markMergeReach": f32 = 4.0, 0.0..=1e6, Body;
    /// A hit never joins a mark farther away than this, m.
    MarkMergeMax "markMergeMax": f32 = 1.0, 0.0..=1e6, Body;
    /// The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
    MarkBudget "markBudget": u32 = 24.0, 1.0..=256.0, Body;
    /// Joules that one hit point stands for in the energy model.
    JoulesPerDamage "joulesPerDamage": f32 = 1e4, 1e-6..=ANY, Body;
    /// The greatest share of a body's volume that one impact may remove. One part may always go.
    ImpactShare "impactShare": f32 = 0.5, 0.0..=1.0, Body;
    /// A collision that comes in at less than this angle to the surface skids, rad.
    GrazingAngle "grazingAngle": f32 = 0.17, 0.0..=1.5, World;
    /// Depth of the skin that a graze heats on a part, m.
    SkinDepth "skinDepth": f32 = 1e-3, 1e-6..=1.0, Body;
    /// Speed of what an impact throws, as a share of the impact's.
    EjectaSpeed "ejectaSpeed": f32 = 0.15, 0.0..=1.0, Body;
    /// The energy that breaks a bond, as a share of the energy that tears the same area of the part.
    SeamShare "seamShare": f32 = 0.25, 0.0..=ANY, Body;
    /// How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box
    /// section.
    BoxSection "boxSection": f32 = 0.0, 0.0..=1.0, Body;
    /// The most pieces that the energy model breaks a part into.
    MaxFragments "maxFragments": u32 = 32.0, 2.0..=1024.0, Body;
    /// Seconds in which heat falls to 37% of what it was.
    CoolingTime "coolingTime": f32 = 8.0, 0.01..=INF, World;
    /// How many times faster than real life heat spreads and fire burns.
    FireSpeed "fireSpeed": f32 = 60.0, 0.0..=1e4, World;
    /// The closing speed at which a round does exactly its listed damage, m/s.
    ReferenceSpeed "referenceSpeed": f32 = 100.0, 1e-3..=1e6, Body;
    /// Least factor that speed puts on a kinetic round's damage.
    KineticMin "kineticMin": f32 = 0.25, 1e-3..=1e3, Body;
    /// Greatest factor that speed puts on a kinetic round's damage.
    KineticMax "kineticMax": f32 = 2.0, 1e-3..=1e3, Body;
    /// Least factor that speed puts on a piercing round's power.
    PierceMin "pierceMin": f32 = 0.5, 1e-3..=1e3, Body;
    /// Greatest factor that speed puts on a piercing round's power.
    PierceMax "pierceMax": f32 = 3.0, 1e-3..=1e3, Body;
    /// Hit points of thickness that a piercing round can cross.
    PiercePower "piercePower": f32 = 300.0, 0.0..=ANY, World;
    /// Parts that one piercing round can hit.
    PierceLayers "pierceLayers": u32 = 6.0, 1.0..=64.0, World;
    /// Share of a blast that passes a part which it destroys.
    BlastTransmission "blastTransmission": f32 = 0.65, 0.0..=1.0, Body;
    /// The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
    BlastThrow "blastThrow": f32 = 12.0, 0.0..=1e3, Body;
    /// Blasts resolved in one tick; the rest wait in order.
    BlastsPerTick "blastsPerTick": u32 = 32.0, 1.0..=1024.0, World;
    /// Events delivered in one tick; the rest wait in order.
    EventsPerTick "eventsPerTick": u32 = 20_000.0, 16.0..=200_000.0, World;
    /// Hit points of a skin plate that fills its cell. Read when a body spawns.
    PlateHealth "plateHealth": f32 = 80.0, 1e-3..=ANY, Body;
}

impl Key {
    /// Whether it is `true` or `false` to a modder. It is held as 1 or 0.
    pub fn is_switch(self) -> bool {
        matches!(self.schema(), Type::Boolean)
    }

    /// The key that a modder means by `name`.
    pub fn from_name(name: &str) -> Option<Key> {
        Key::ALL.iter().copied().find(|key| key.name() == name)
    }
}

/// The value of a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tuned {
    /// Of any key but gravity.
    Number(f32),
    /// Of gravity.
    Vector(Vec3),
}

/// The keys that one scope sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(Vec<(Key, Tuned)>, Vec<(Name, f32)>);

impl Overrides {
    /// This scope's own value of `key`.
    #[inline]
    pub fn get(&self, key: Key) -> Option<Tuned> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, value)| *value)
    }

    /// Every key that is set.
    pub fn iter(&self) -> impl Iterator<Item = (Key, Tuned)> + '_ {
        self.0.iter().copied()
    }

    /// Sets `key`. The caller answers for the value's type and range.
    pub fn set(&mut self, key: Key, value: Tuned) {
        self.unset(key);
        self.0.push((key, value));
    }

    /// Leaves `key` to the wider scopes.
    pub fn unset(&mut self, key: Key) {
        self.0.retain(|(own, _)| *own != key);
    }

    /// Every key of a mod's that is set.
    pub fn declared(&self) -> &[(Name, f32)] {
        &self.1
    }

    /// Sets a mod's key, or with `None` leaves it to the wider scopes. The caller answers for the value's range.
    pub fn set_declared(&mut self, key: &Name, value: Option<f32>) {
        self.1.retain(|(own, _)| own != key);
        self.1.extend(value.map(|value| (key.clone(), value)));
    }

    /// Takes every key that `other` sets.
    pub fn overlay(&mut self, other: &Overrides) {
        other.1.iter().for_each(|(key, value)| self.set_declared(key, Some(*value)));
        for (key, value) in other.iter() {
            self.set(key, value);
        }
    }

    /// Sets `key` from what a modder wrote, or reports why not.
    pub fn decode_field(&mut self, key: &AnyKey, node: &Node, cx: &mut Decoder) {
        let key = match key {
            AnyKey::BuiltIn(key) => *key,
            AnyKey::Declared(key) => return self.set_declared(&key.id, key.read(node, cx)),
        };
        let Some(value) = key.read(node, cx) else { return };
        let range = key.range();
        let fits = match value {
            Tuned::Number(number) => range.contains(&number),
            Tuned::Vector(vector) => vector.to_array().iter().all(|number| range.contains(number)),
        };
        if fits {
            self.set(key, value);
        } else {
            let problem = Diagnostic::error(format!("`{}` is out of range", key.name()));
            cx.report(problem.at(node.origin.as_ref()).help(format!("use {} to {}", range.start(), range.end())));
        }
    }
}

impl Decode for Overrides {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let mut overrides = Overrides::default();
        for (name, node) in cx.fields(node)? {
            match AnyKey::find(name, cx.mods()) {
                Ok(key) => overrides.decode_field(&key, node, cx),
                Err(problem) => cx.report(problem.at(node.origin.as_ref())),
            }
        }
        Some(overrides)
    }

    fn schema() -> Type {
        Type::Map(Box::new(Type::Any))
    }
}
