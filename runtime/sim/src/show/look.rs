//! A part's changes of appearance: cracks, colour, glow, and props that are drawn but weigh nothing.

use std::collections::BTreeMap;

use bevy::math::{Quat, Vec3};
use sunder_content::{Color, Diagnostic, Name, record};
use sunder_core::{Pose, Shape};

use crate::{Part, PartId, Sim, Target, limits};

record! {
    /// Changes to how a part looks. What is left out stays as it is.
    pub struct LookDef("a look") {
        /// Which of the eight shared crack materials it wears; 0 is whole.
        cracks: Option<u32>; in 0..=7,
        /// Takes the place of its material's colour.
        color: Option<Color>,
        /// How brightly it shines in its own colour; 0 is not at all.
        glow: Option<f32>; in 0.0..=100.0,
        /// Whether it is left undrawn. Its props are still drawn.
        hidden: Option<bool>,
    }
}

record! {
    /// A shape drawn on a part, with no mass and no collider. What is left out stays as it is.
    pub struct PropDef("a prop") {
        /// Its shape; a new prop needs one.
        shape: Option<Shape>,
        /// Its place in the part's frame.
        position: Option<Vec3>,
        /// Its rotation in the part's frame.
        rotation: Option<Quat>,
        /// Stretches it along its own axes.
        scale: Option<Vec3>,
        /// By default, the part's.
        color: Option<Color>,
        /// How brightly it shines in its own colour.
        glow: Option<f32>; in 0.0..=100.0,
    }
}

/// A shape drawn on a part.
#[derive(Clone, Debug)]
pub struct Prop {
    /// Its shape.
    pub shape: Shape,
    /// In the part's frame.
    pub pose: Pose,
    /// Along its own axes.
    pub scale: Vec3,
    /// With none, the part's.
    pub color: Option<Color>,
    /// How brightly it shines.
    pub glow: f32,
}

/// What scripts have changed of a part's appearance.
#[derive(Clone, Debug, Default)]
pub struct Look {
    /// The crack bucket, from 0 to 7.
    pub cracks: u32,
    /// Takes the place of the kind's and the material's colour.
    pub color: Option<Color>,
    /// Takes the place of the material's glow.
    pub glow: Option<f32>,
    /// Whether the part itself is left undrawn.
    pub hidden: bool,
    /// Its props, by key.
    pub props: BTreeMap<Name, Prop>,
}

impl Sim {
    /// Changes how a part, or every part of a body, looks. A dead target is left as it is.
    pub fn set_look(&mut self, target: Target, def: &LookDef) {
        let Some(body) = self.body_of(target) else { return };
        let parts = match target {
            Target::Part(id) if self.parts[id].host.is_some() || !self.bodies[body].is_one_object() => vec![id],
            Target::Part(_) => self.parts_of(body).collect(),
            Target::Body(_) => self.bodies[body].members().collect(),
        };
        for id in parts {
            let look = self.parts[id].look.get_or_insert_default();
            let state = |look: &Look| (look.cracks, look.color.map(|color| color.0), look.glow, look.hidden);
            let before = state(look);
            look.cracks = def.cracks.unwrap_or(look.cracks);
            look.color = def.color.or(look.color);
            look.glow = def.glow.or(look.glow);
            look.hidden = def.hidden.unwrap_or(look.hidden);
            self.bodies[body].revision += u64::from(state(look) != before);
        }
    }

    /// Adds, changes or (with `None`) removes a prop. A dead part is left as it is.
    pub fn set_prop(&mut self, id: PartId, key: Name, def: Option<&PropDef>) -> Result<(), Diagnostic> {
        if !self.alive(id) {
            return Ok(());
        }
        let props = &mut self.parts[id].look.get_or_insert_default().props;
        let Some(def) = def else {
            props.remove(&key);
            return Ok(());
        };
        let old = props.get(&key);
        limits::check(props.len() + usize::from(old.is_none()), limits::ATTACHMENTS, "props on a part", "reuse a key")?;
        let Some(shape) = def.shape.as_ref().or(old.map(|old| &old.shape)) else {
            return Err(Diagnostic::error(format!("the new prop `{key}` has no `shape`")).help("give it one"));
        };
        let pose = old.map_or(Pose::IDENTITY, |old| old.pose);
        let prop = Prop {
            shape: shape.clone(),
            pose: Pose::new(def.position.unwrap_or(pose.position), def.rotation.unwrap_or(pose.rotation)),
            scale: def.scale.or(old.map(|old| old.scale)).unwrap_or(Vec3::ONE),
            color: def.color.or(old.and_then(|old| old.color)),
            glow: def.glow.or(old.map(|old| old.glow)).unwrap_or(0.0),
        };
        props.insert(key, prop);
        self.show.dressed.insert(id);
        Ok(())
    }

    /// Every prop, with the live part that it is drawn on.
    #[doc(hidden)]
    pub fn props(&self) -> impl Iterator<Item = (PartId, &Name, &Prop)> {
        let looks = self
            .show
            .dressed
            .iter()
            .filter_map(|&id| Some((id, self.parts.get(id).filter(|part| part.alive)?.look()?)));
        looks.flat_map(|(id, look)| look.props.iter().map(move |(key, prop)| (id, key, prop)))
    }

    /// Adds a part that was copied from another, props and all.
    pub(crate) fn insert_copy(&mut self, part: Part) -> PartId {
        let dressed = part.look().is_some_and(|look| !look.props.is_empty());
        let id = self.parts.insert(part);
        if dressed {
            self.show.dressed.insert(id);
        }
        id
    }
}
