//! The runtime's events, each declared once for Rust, Lua, JSON and the editor types.

use std::sync::Arc;

use bevy::math::Vec3;
use sunder_content::{Decode, Name, Node, Type};
use sunder_world::{BodyId, BondId, Handle, JointId, PartId, PlayerId, RoundId, Target, ZoneId};

use super::{HitKind, RoundKind};

/// Something that happened.
#[derive(Clone, Debug)]
pub struct Event {
    /// Counts up from 1 through a run.
    pub id: u64,
    /// The event that led to this one.
    pub cause: Option<u64>,
    /// The tick in which it happened.
    pub tick: u64,
    /// What happened.
    pub what: What,
}

/// The value of an event's field.
#[derive(Clone, Copy, Debug)]
pub enum Field<'a> {
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A string.
    Text(&'a str),
    /// A point or a direction, in world space.
    Vector(Vec3),
    /// A handle.
    Handle(Handle),
    /// A list of bodies.
    Bodies(&'a [BodyId]),
    /// What a mod supplied.
    Data(&'a Node),
}

/// An event's name, meaning and fields.
pub struct EventSchema {
    /// What handlers subscribe to.
    pub name: &'static str,
    /// When it is raised.
    pub doc: &'static str,
    /// Name, type, whether it may be absent, and meaning of each field besides `id`, `cause` and `tick`.
    pub fields: Vec<(&'static str, Type, bool, &'static str)>,
}

trait AsField {
    const OPTIONAL: bool = false;
    fn field(&self) -> Option<Field<'_>>;
    fn schema() -> Type;
}

macro_rules! as_field {
    ($($ty:ty as $schema:ty, |$value:ident| $field:expr;)+) => {$(
        impl AsField for $ty {
            fn field(&self) -> Option<Field<'_>> {
                let $value = self;
                Some($field)
            }

            fn schema() -> Type {
                <$schema as Decode>::schema()
            }
        }
    )+};
}

as_field! {
    bool as bool, |value| Field::Bool(*value);
    f32 as f32, |value| Field::Number(f64::from(*value));
    u32 as u32, |value| Field::Number(f64::from(*value));
    Name as Name, |value| Field::Text(value);
    &'static str as Name, |value| Field::Text(value);
    HitKind as HitKind, |value| Field::Text(value.name());
    RoundKind as RoundKind, |value| Field::Text(value.name());
    Vec3 as Vec3, |value| Field::Vector(*value);
    BodyId as BodyId, |id| Field::Handle((*id).into());
    PartId as PartId, |id| Field::Handle((*id).into());
    JointId as JointId, |id| Field::Handle((*id).into());
    BondId as BondId, |id| Field::Handle((*id).into());
    RoundId as RoundId, |id| Field::Handle((*id).into());
    ZoneId as ZoneId, |id| Field::Handle((*id).into());
    PlayerId as PlayerId, |id| Field::Handle((*id).into());
    Target as Target, |id| Field::Handle((*id).into());
    Vec<BodyId> as Vec<BodyId>, |ids| Field::Bodies(ids);
    Arc<Node> as Node, |node| Field::Data(node);
}

impl<T: AsField> AsField for Option<T> {
    const OPTIONAL: bool = true;

    fn field(&self) -> Option<Field<'_>> {
        self.as_ref()?.field()
    }

    fn schema() -> Type {
        T::schema()
    }
}

macro_rules! field_name {
    ($field:ident) => {
        stringify!($field)
    };
    ($field:ident $name:literal) => {
        $name
    };
}

macro_rules! events {
    ($($(#[doc = $doc:literal])+ $event:ident $name:literal {
        $(#[doc = $field_doc:literal] $field:ident $($field_name:literal)?: $ty:ty,)*
    })+) => {
        /// The fields of each event.
        pub mod events {
            use super::*;
            $(
                $(#[doc = $doc])+
                #[derive(Clone, Debug)]
                #[non_exhaustive]
                pub struct $event { $(#[doc = $field_doc] pub $field: $ty,)* }

                impl From<$event> for What {
                    fn from(event: $event) -> What {
                        What::$event(event)
                    }
                }
            )+
        }

        /// Waiting events are saved field by field, so a field that an event gains must be an `Option`.
        mod saved {
            use super::*;
            use sunder_world::save::{Packer, Restored, Storable, Unpacker, stored};

            $(stored! { events::$event as $event { $($field: $ty,)* } })+

            #[derive(serde::Serialize, serde::Deserialize)]
            pub enum StoredWhat {
                $(#[serde(rename = $name)] $event($event),)+
                #[serde(rename = "emitted")]
                Emitted(Name, Option<Node>),
            }

            impl Storable for What {
                type Stored = StoredWhat;

                fn to_stored(&self, cx: &mut Packer) -> StoredWhat {
                    match self {
                        $(What::$event(event) => StoredWhat::$event(event.to_stored(cx)),)+
                        What::Emitted { name, data } => StoredWhat::Emitted(name.clone(), data.to_stored(cx)),
                    }
                }

                fn restore(stored: StoredWhat, cx: &mut Unpacker) -> Restored<What> {
                    Ok(match stored {
                        $(StoredWhat::$event(event) => What::$event(cx.field($name, event)?),)+
                        StoredWhat::Emitted(name, data) => What::Emitted { name, data: data.map(Arc::new) },
                    })
                }
            }

            stored! { Event as StoredEvent { id: u64, tick: u64, what: What, } unchecked { cause: Option<u64>, } }
        }

        /// The kinds of event.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum What {
            $($(#[doc = $doc])+ $event(events::$event),)+
            /// What a mod emitted.
            Emitted {
                /// `mod:name`.
                name: Name,
                /// A copy of its data.
                data: Option<Arc<Node>>,
            },
        }

        /// The names of the runtime's events.
        #[doc(hidden)]
        pub const EVENT_NAMES: &[&str] = &[$($name),+];

        impl What {
            /// Its place in `EVENT_NAMES`, unless a mod emitted it.
            #[doc(hidden)]
            #[inline]
            pub fn place(&self) -> Option<usize> {
                enum Place { $($event),+ }
                match self { $(What::$event(_) => Some(Place::$event as usize),)+ What::Emitted { .. } => None }
            }

            /// What handlers subscribe to.
            pub fn name(&self) -> &str {
                match self { $(What::$event(_) => $name,)+ What::Emitted { name, .. } => name }
            }

            /// Calls `visit` with each field that is present. A mod's record gives its own fields;
            /// any other data is the one field `data`.
            pub fn fields<'a>(&'a self, mut visit: impl FnMut(&'a str, Field<'a>)) {
                match self {
                    $(What::$event(events::$event { $($field),* }) => {
                        $(if let Some(value) = $field.field() { visit(field_name!($field $($field_name)?), value); })*
                    })+
                    What::Emitted { data: None, .. } => {}
                    What::Emitted { data: Some(node), .. } => match &node.value {
                        sunder_content::Value::Record(fields) => {
                            fields.iter().for_each(|(name, node)| visit(name, Field::Data(node)));
                        }
                        _ => visit("data", Field::Data(node)),
                    },
                }
            }
        }

        /// Every event of the runtime.
        pub fn event_schemas() -> Vec<EventSchema> {
            vec![$(EventSchema {
                name: $name,
                doc: concat!($($doc),+).trim_start(),
                fields: vec![$((
                    field_name!($field $($field_name)?),
                    <$ty as AsField>::schema(),
                    <$ty as AsField>::OPTIONAL,
                    $field_doc.trim_start(),
                )),*],
            }),+]
        }
    };
}

events! {
    /// Play begins: every `main.lua` and the scenario's script have run.
    Start "start" {}
    /// A save was loaded: storage is back, and every top level and behavior has run again. `start` is not raised.
    Load "load" {}
    /// Before `load`, and only for a mod whose version is not the one that the save was made with.
    Migrate "migrate" {
        /// Its version in the save.
        from: Name,
        /// Its version now.
        to: Name,
    }
    /// Once a tick, after the physics and before the tick's other events.
    Tick "tick" {
        /// Seconds in a tick.
        dt: f32,
    }
    /// A body was spawned. Pieces and wrecks are announced by `break` and `sever` instead.
    Spawn "spawn" {
        /// The body.
        body: BodyId,
        /// Its name.
        name: Option<Name>,
    }
    /// Two bodies collided, closing faster than `minImpactSpeed`.
    Contact "contact" {
        /// One body.
        a: BodyId,
        /// The other.
        b: BodyId,
        /// Where they met.
        point: Vec3,
        /// From `a` to `b`.
        normal: Vec3,
        /// The impulse needed to stop the approach, N·s.
        impulse: f32,
        /// Closing speed, m/s.
        speed: f32,
    }
    /// A hit is about to land. The handler runs inside the hit: it may change `amount`, set `stop = true`
    /// to end a round, read the world and `emit`, and nothing else.
    BeforeDamage "beforeDamage" {
        /// The body if it was spawned from a `shape`, otherwise the part.
        target: Target,
        /// The body that is hit.
        body: BodyId,
        /// The part that is hit.
        part: PartId,
        /// The body's name.
        name: Option<Name>,
        /// The striker, or the body that a round or blast came from.
        source: Option<BodyId>,
        /// `toughness`, `health`, `strength`, `energy`, `carve` for a solid with no durability, `stress` for a bond under load, or a DamageModel's id.
        model: Name,
        /// The hit in the model's unit, not limited to what the part has left.
        amount: f32,
        /// What kind of hit it is.
        kind: HitKind,
        /// Where it lands.
        point: Vec3,
        /// The way it travels.
        direction: Vec3,
    }
    /// A part absorbed a hit.
    Damage "damage" {
        /// The body if it was spawned from a `shape`, otherwise the part.
        target: Target,
        /// The body that was hit.
        body: BodyId,
        /// The part that was hit.
        part: PartId,
        /// The body's name.
        name: Option<Name>,
        /// The striker, or the body that a round or blast came from.
        source: Option<BodyId>,
        /// `toughness`, `health`, `strength`, `energy`, `carve` for a solid with no durability, or a DamageModel's id.
        model: Name,
        /// What was absorbed, in the model's unit.
        amount: f32,
        /// What kind of hit it was.
        kind: HitKind,
        /// Where it landed.
        point: Vec3,
        /// The way it travelled.
        direction: Vec3,
        /// What the part has left.
        health: f32,
        /// The part's damage level, from 0 to 1.
        level: f32,
    }
    /// One body's share of a hit in the energy model. `absorbed` is the sum of the five amounts after it.
    Impact "impact" {
        /// The body.
        body: BodyId,
        /// The first of its parts that was hit.
        part: PartId,
        /// The body's name.
        name: Option<Name>,
        /// The other body, or the one that a round or blast came from.
        source: Option<BodyId>,
        /// What kind of hit it was.
        kind: HitKind,
        /// Where it landed.
        point: Vec3,
        /// The way it travelled.
        direction: Vec3,
        /// `grazing`, `elastic`, `plastic` or `hydrodynamic`.
        regime: &'static str,
        /// What became of most of the matter: `dent`, `tear`, `fracture`, `pulverise` or `dig`.
        outcome: Option<&'static str>,
        /// The total energy that the body absorbed, J.
        absorbed: f32,
        /// The energy spent on denting and grinding, J.
        plastic: f32,
        /// The energy spent on cracks and tears, J.
        separation: f32,
        /// The energy spent on throwing fragments, J.
        fragments: f32,
        /// The energy spent on crushing rock and lifting soil, J.
        excavation: f32,
        /// The energy that `impactShare` or a hook kept from doing damage, J.
        refused: f32,
        /// The energy that became heat, which is 90% of `plastic`, J.
        heat: f32,
        /// The volume that the body lost, m³.
        volume: f32,
        /// The depth of the dent or the crater, m.
        depth: f32,
        /// The typical size of the fragments, by Grady's law, m.
        fragment_size "fragmentSize": Option<f32>,
    }
    /// A part was healed. Effects that observe `damage` are called with this too.
    Heal "heal" {
        /// The body if it was spawned from a `shape`, otherwise the part.
        target: Target,
        /// The part's body.
        body: BodyId,
        /// The part.
        part: PartId,
        /// What was restored.
        amount: f32,
        /// What the part has now.
        health: f32,
        /// The part's damage level, from 0 to 1.
        level: f32,
    }
    /// A part failed.
    Break "break" {
        /// The body if it was spawned from a `shape`, otherwise the part.
        target: Target,
        /// The body it belonged to.
        body: BodyId,
        /// The part.
        part: PartId,
        /// The body's name.
        name: Option<Name>,
        /// Where it broke.
        point: Vec3,
        /// The whole hit, N·s.
        impulse: f32,
        /// What it became.
        pieces: Vec<BodyId>,
        /// Gives the same pieces when passed to `breakNow` with the point.
        seed: u32,
    }
    /// A joint passed its limit, or was torn off with its part.
    JointBreak "jointBreak" {
        /// The joint.
        joint: JointId,
        /// What it carried, N.
        force: f32,
        /// The torque it carried, N·m.
        torque: f32,
        /// What was given to `joint`.
        user_data "userData": Option<Arc<Node>>,
    }
    /// A bond between two live parts let go.
    BondBreak "bondBreak" {
        /// The bond.
        bond: BondId,
        /// `cut`, `strike` or `strength`; under load `tension`, `crushing`, `shear`, `buckling`, `backBreak` or `rupture`.
        mode: &'static str,
        /// The body that it held together.
        body: BodyId,
        /// The middle of its face.
        point: Vec3,
        /// What it carried, if it failed under load, Pa.
        stress: Option<f32>,
        /// What it could carry, Pa.
        limit: Option<f32>,
    }
    /// Live parts separated.
    Sever "sever" {
        /// The side that kept the handle and the name.
        body: BodyId,
        /// Its name.
        name: Option<Name>,
        /// The other sides.
        pieces: Vec<BodyId>,
    }
    /// A part was welded on.
    Weld "weld" {
        /// The body that gained it.
        body: BodyId,
        /// The part.
        part: PartId,
    }
    /// A structure fell to its collapse threshold and is coming apart.
    Collapse "collapse" {
        /// The body.
        body: BodyId,
        /// Its name.
        name: Option<Name>,
    }
    /// A body ended.
    Destroyed "destroyed" {
        /// The body.
        body: BodyId,
        /// Its name.
        name: Option<Name>,
        /// `broken`, `collapsed`, `despawned` or `expired`.
        reason: &'static str,
    }
    /// A hit made or widened a mark.
    Spew "spew" {
        /// The body that carries the mark.
        body: BodyId,
        /// The part that was hit.
        part: PartId,
        /// Where.
        at: Vec3,
        /// The radius of the crater that a hit of this size makes, m.
        radius: f32,
        /// What kind of hit it was.
        kind: HitKind,
        /// The way the hit travelled.
        direction: Vec3,
    }
    /// An inner face was exposed, on one side of a broken bond or in the wall of a bore.
    Wound "wound" {
        /// The body that has the wound.
        body: BodyId,
        /// The part that has it.
        part: PartId,
        /// The id of that part's material.
        material: Name,
        /// The middle of the face.
        at: Vec3,
        /// The way it opens.
        normal: Vec3,
        /// In m².
        area: f32,
        /// How hard it was hit, from 0 to 1.
        severity: f32,
        /// `sever` or `bore`.
        kind: &'static str,
    }
    /// A round met a part, breakable or not.
    RoundHit "roundHit" {
        /// The round.
        round: RoundId,
        /// Its kind.
        kind: RoundKind,
        /// The body it met.
        body: BodyId,
        /// The part it met.
        part: PartId,
        /// Where.
        point: Vec3,
        /// The surface's normal there.
        normal: Vec3,
    }
    /// A blast went off.
    Blast "blast" {
        /// Its centre.
        point: Vec3,
        /// Its reach, m.
        radius: f32,
        /// Its charge, if it was given as one, kg.
        tnt: Option<f32>,
        /// The body it came from.
        source: Option<BodyId>,
    }
    /// An input action was pressed or released.
    Action "action" {
        /// The action's name.
        action: Name,
        /// Whether it is down now.
        pressed: bool,
        /// The start of the player's aim at that moment.
        from: Option<Vec3>,
        /// The direction of that ray.
        direction: Option<Vec3>,
        /// The mod whose action it is.
        owner "mod": Option<Name>,
        /// Who pressed it.
        player: Option<PlayerId>,
    }
    /// A player has joined. It is raised for the first player too, after `start`.
    Join "join" {
        /// Who it is.
        player: PlayerId,
    }
    /// A player has left.
    Leave "leave" {
        /// Who it was.
        player: PlayerId,
    }
    /// A body that is not static has begun to reach into a zone.
    Enter "enter" {
        /// The zone.
        zone: ZoneId,
        /// The body.
        body: BodyId,
    }
    /// A body has left a zone, or has ended or become static in it.
    Exit "exit" {
        /// The zone.
        zone: ZoneId,
        /// The body.
        body: BodyId,
    }
    /// A part has caught fire, or is a burning piece of another.
    Ignite "ignite" {
        /// Its body.
        body: BodyId,
        /// The part.
        part: PartId,
        /// Where it burns.
        point: Vec3,
    }
    /// A part has stopped burning, and is still there.
    Extinguish "extinguish" {
        /// Its body.
        body: BodyId,
        /// The part.
        part: PartId,
        /// Where it is.
        point: Vec3,
    }
    /// A player clicked a button of a menu, moved a slider or entered a text.
    Choose "choose" {
        /// The menu, as `mod:id`.
        menu: Name,
        /// The item's id.
        item: Name,
        /// A slider's new value.
        value: Option<f32>,
        /// A field's new text.
        text: Option<Name>,
        /// Who did it.
        player: Option<PlayerId>,
    }
    /// The player clicked a body.
    Click "click" {
        /// The body under the pointer.
        body: BodyId,
        /// The part under the pointer.
        part: PartId,
        /// The point under the pointer.
        point: Vec3,
        /// The surface's normal there.
        normal: Vec3,
        /// From the camera to the point.
        direction: Vec3,
        /// Who clicked.
        player: Option<PlayerId>,
    }
    /// The scenario was won or lost.
    Finish "finish" {
        /// `won` or `lost`.
        outcome: &'static str,
        /// What the player is told.
        message: Option<Name>,
    }
}

impl Event {
    /// `load`, or with two versions `migrate`. A script host delivers these by itself, so they have no id.
    pub fn of_load(tick: u64, versions: Option<(Name, Name)>) -> Event {
        let what = versions.map_or(events::Load {}.into(), |(from, to)| events::Migrate { from, to }.into());
        Event { id: 0, cause: None, tick, what }
    }
}
