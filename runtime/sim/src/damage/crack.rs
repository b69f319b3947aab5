//! How a hit on one cell of a pre-cut body reaches the cells around it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use sunder_content::Key;

use super::{DamageResult, HitKind, Model};
use crate::{PartId, Sim};

impl Sim {
    /// The cells that a hit takes off beside the one it broke, nearest first, with what each absorbs.
    /// `spare` is what that first cell left over.
    pub(super) fn crack(&self, evaluated: &DamageResult, spare: f32) -> Vec<(PartId, f32)> {
        let id = self.parts[evaluated.hit.part].body;
        let body = &self.bodies[id];
        let mut budget = match evaluated.hit.kind {
            _ if !body.kind.is_precut() || matches!(evaluated.model, Model::Strength(_)) => return Vec::new(),
            // A blast hits every cell for itself.
            HitKind::Blast => return Vec::new(),
            HitKind::Script => spare,
            _ => spare * self.tuned(id, Key::CrackSpread),
        };
        let point = body.pose.inverse_point(evaluated.hit.point);
        let mut seen = BTreeSet::from([evaluated.hit.part]);
        let mut front = BinaryHeap::new();
        let mut taken = Vec::new();
        let mut last = evaluated.hit.part;
        loop {
            let next = self.graph.neighbours(last.index).iter().map(|link| self.parts.id_at(link.node));
            // The bits of a distance sort as the distance does.
            front.extend(next.filter(|&part| seen.insert(part)).filter_map(|part| {
                let left = self.model(part)?.left(self.parts[part].wear);
                Some(Reverse((self.parts[part].pose.position.distance(point).to_bits(), part, left.to_bits())))
            }));
            let Some(Reverse((_, part, left))) = front.pop() else { return taken };
            let left = f32::from_bits(left);
            taken.push((part, if left * 0.999 <= budget { left } else { budget }));
            budget -= left;
            if budget <= 0.0 {
                return taken;
            }
            last = part;
        }
    }
}
