//! Limits on how many bodies may touch. Every pair of them is a contact, so a heap costs the square of its size.

use bevy::math::Vec3;
use sunder_content::{Assembly, Diagnostic};
use sunder_core::Aabb;
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::parry3d::partitioning::Bvh;

use crate::index::swept_bounds;
use crate::{BodyId, Sim, limits};

const REMEDY: &str = "give each body a position of its own";

impl Sim {
    /// Refuses a spot that too many bodies already share.
    pub(crate) fn check_spot(&self, point: Vec3) -> Result<(), Diagnostic> {
        let holds = |id: &&BodyId| {
            let body = &self.bodies[**id];
            body.bounds().contains_local_point(body.pose.inverse_point(point))
        };
        let crowd = self.bodies_in(Aabb::new(point, point)).iter().filter(holds).count();
        limits::check(crowd + 1, limits::CROWD, "bodies in one spot", REMEDY)
    }

    /// Counts the bodies that a new one would be near, and refuses it if this tick's spawns come to too many.
    pub(crate) fn make_room(&mut self, assembly: &Assembly) -> Result<(), Diagnostic> {
        let bounds = assembly.parts.iter().map(|part| part.kind.shape.aabb(assembly.pose * part.pose));
        let bounds = bounds.fold(Aabb::new_invalid(), |all, one| all.merged(&one));
        self.check_spot(bounds.center())?;
        let near = self.bodies_in(bounds.merged(&bounds.translated(assembly.velocity * crate::DT)));
        let overlaps = near.iter().filter(|&&id| !(assembly.fixed && self.bodies[id].is_static())).count();
        let most = limits::CONTACTS + 2 * limits::CONTACTS_PER_BODY * self.spawns_this_tick;
        limits::check(self.overlaps_this_tick + overlaps, most, "overlaps between new bodies in a tick", REMEDY)?;
        self.overlaps_this_tick += overlaps;
        Ok(())
    }

    /// Expires the bodies that have been made or put inside too many others, before avian looks at every pair of them.
    pub(crate) fn thin_arrivals(&mut self) {
        if self.stale_bodies.len().pow(2) / 2 <= limits::CONTACTS {
            return;
        }
        let arrives = |id: &BodyId| {
            let body = self.bodies.get(*id);
            body.is_some_and(|body| body.alive && !body.is_held() && (body.stale.pose || body.stale.shape))
        };
        let mut arrivals: Vec<_> = self.stale_bodies.iter().copied().filter(arrives).collect();
        arrivals.sort_by_cached_key(|&id| (self.expendability(id), self.bodies[id].serial));
        let (mut admitted, mut room) = (Bvh::new(), limits::CONTACTS);
        for id in arrivals {
            let (bounds, most) = (swept_bounds(&self.bodies[id]), room + 2 * limits::CONTACTS_PER_BODY);
            match most.checked_sub(admitted.intersect_aabb(&bounds).take(most + 1).count()) {
                Some(left) => {
                    room = left.min(limits::CONTACTS);
                    admitted.insert(bounds, id.index);
                }
                None => self.end_body(id, "expired"),
            }
        }
    }

    /// In a heap that must be thinned, debris goes first, and what has a name or a joint goes last.
    fn expendability(&self, id: BodyId) -> (bool, bool) {
        let body = &self.bodies[id];
        (body.name.is_none() && body.joints.is_empty(), body.is_debris())
    }

    /// How many contacts are past the limit.
    pub(crate) fn excess(&self, contacts: usize) -> usize {
        contacts.saturating_sub(limits::CONTACTS + limits::CONTACTS_PER_BODY * self.living.len())
    }

    /// Expires free bodies until `excess` contacts are gone, of each sort the most crowded first.
    pub(crate) fn thin_out(&mut self, mut excess: usize, contacts: impl IntoIterator<Item = (BodyId, usize)>) {
        let mut crowded: Vec<_> =
            contacts.into_iter().filter(|&(id, _)| self.alive(id) && !self.bodies[id].is_held()).collect();
        crowded.retain(|&(_, count)| count > limits::CONTACTS_PER_BODY);
        crowded.sort_by_key(|&(id, count)| std::cmp::Reverse((self.expendability(id), count, self.bodies[id].serial)));
        for (id, count) in crowded {
            if excess == 0 {
                break;
            }
            // Half of them may be with bodies that have gone already.
            excess = excess.saturating_sub(count / 2);
            self.end_body(id, "expired");
        }
    }
}
