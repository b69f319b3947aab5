//! The seed of a break. Where the hit, and not the part alone, decided what the part became, the seed says that too.

use bevy::math::Vec3;
use sunder_content::Durability;

use super::steady;
use crate::{PartId, Sim};

/// Such a seed is these 11 bits, 11 for the manner, and 10 of chance.
const TAG: u32 = 0x7fe;
const MANNER_BITS: u32 = 11;
const CHANCE_BITS: u32 = 10;
const WHOLE: u32 = (1 << MANNER_BITS) - 1;
/// The most that `pieces` and `maxFragments` can be.
const MOST: u32 = 1024;
/// The seed of a break that left no pieces.
pub(super) const NOTHING: u32 = TAG << (MANNER_BITS + CHANCE_BITS);

/// How far from the middle of a step of [`steady`] a break's point may be, m. It leaves 0.03 mm to the next step.
const SLACK: f32 = 0.47 / 1024.0;

/// What a hit made of a part.
#[derive(Clone, Copy)]
pub(super) enum Manner {
    /// As many pieces as the key `pieces` says.
    Usual,
    Pieces(usize),
    /// It came off intact.
    Whole,
}

impl Sim {
    pub(super) fn break_seed(&mut self, manner: Manner) -> u32 {
        let chance = self.next_seed();
        let code = match manner {
            Manner::Usual if chance >> (MANNER_BITS + CHANCE_BITS) == TAG => return !chance,
            Manner::Usual => return chance,
            Manner::Pieces(count) => count.min(MOST as usize) as u32,
            Manner::Whole => WHOLE,
        };
        NOTHING | code << CHANCE_BITS | chance & ((1 << CHANCE_BITS) - 1)
    }

    /// Moves a point off the edge between two steps of [`steady`], where rounding would tip it on a twin elsewhere.
    pub(super) fn firm_point(&self, parts: &[PartId], point: Vec3) -> Vec3 {
        let frame = match parts {
            &[only] if self.solid(only).is_none() => self.world_pose(only),
            _ => self.bodies[self.parts[parts[0]].body].pose,
        };
        let local = frame.inverse_point(point);
        let off = local - steady(local);
        point + frame.rotation * (off.clamp(Vec3::splat(-SLACK), Vec3::splat(SLACK)) - off)
    }

    /// Only parts that hits can break in several manners read one from a seed. For the rest any seed is mere chance.
    pub(super) fn manner(&self, id: PartId, seed: u32) -> Manner {
        let part = &self.parts[id];
        let varies = matches!(part.durability, Some(Durability::Energy | Durability::Strength(_)))
            || self.bodies[part.body].kind.is_precut();
        match seed >> CHANCE_BITS & WHOLE {
            _ if !varies || seed >> (MANNER_BITS + CHANCE_BITS) != TAG => Manner::Usual,
            WHOLE => Manner::Whole,
            count @ ..=MOST => Manner::Pieces(count as usize),
            _ => Manner::Usual,
        }
    }
}
