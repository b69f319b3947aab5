//! A contact that is too much for the parts under it.
//!
//! The solver stops a falling building on one column, with whatever force that takes. No solve is needed to know that
//! the column fails: the bonds around the touched parts cannot together carry the force, however it is shared. A large
//! body cannot wait for its next answer, so those bonds fail at once, and it keeps the momentum that they could not take.

use std::collections::BTreeSet;

use sunder_content::Key;

use super::presses::{Contact, Source};
use super::solver::{Fault, Joins, Tie};
use super::strength::{Mode, Strain, Strength};
use crate::{BodyId, DT, PartId, Sim};

/// A body with fewer parts has an answer in every tick.
const LARGE: i32 = 100;
/// A force is looked at if it is this many times what a part weighs on Earth.
const HEAVY: f32 = 20.0;
/// A body with less than this share of another's mass can only stop it by being pinned.
const PINNED: f32 = 0.05;

impl Sim {
    /// Breaks a large free body where this tick's contacts go through it.
    pub(super) fn punch(&mut self, id: BodyId) {
        let (Some(body), Some(stress_state)) = (self.bodies.get(id), self.loads.stress_states.get(&id)) else { return };
        let parts = body.structure.totals.parts;
        // One that has lost parts in this step has had its momentum back for those.
        if !body.alive || body.is_static() || parts < LARGE || body.stale.shape {
            return;
        }
        let (mut faults, mut refunds) = (Vec::new(), Vec::new());
        for contact in stress_state.presses.contacts_over(HEAVY * 9.81 * body.mass() / parts as f32) {
            let Some((share, cut)) = self.cut_around(id, &contact) else { continue };
            faults.extend(cut.into_iter().map(|fault| (fault, fault.strain.mode)));
            let Source::Contact(other, ..) = contact.source else { continue };
            // What a free body took is its own.
            if self.bodies.get(other).is_some_and(|it| it.is_held() || it.mass() < PINNED * body.mass()) {
                let (given, most) = (contact.latest.force, contact.smooth.length() * share);
                let excess = body.pose.rotation * (given - given.clamp_length_max(most)) * DT;
                refunds.push((-excess, body.pose.point(contact.latest.at)));
            }
        }
        if faults.is_empty() {
            return;
        }
        self.fail_links(id, faults);
        for (impulse, point) in refunds.into_iter().filter(|_| self.alive(id)).collect::<Vec<_>>() {
            let body = &self.bodies[id];
            self.accelerate(id, impulse / body.mass(), body.spin_from((point - body.center()).cross(impulse)));
        }
    }

    /// The bonds around the parts that a contact touches, if they can carry only a share of it; and that share.
    fn cut_around(&self, id: BodyId, contact: &Contact) -> Option<(f32, Vec<Fault>)> {
        let body = &self.bodies[id];
        let touched = contact.regions().flat_map(|region| self.parts_in(body, region));
        let touched: BTreeSet<PartId> = touched.filter(|&part| self.parts[part].host.is_none()).collect();
        let rest = 1.0 - touched.iter().map(|&part| self.parts[part].kg).sum::<f32>() / body.mass();
        let (way, scale) = (contact.smooth.try_normalize().filter(|_| rest > 0.5)?, self.tuned(id, Key::BondStrength));
        let (force, mut capacity, mut cut) = (contact.smooth.length() * rest, 0.0, Vec::new());
        for (part, bond_id) in
            touched.iter().flat_map(|&part| self.bonds_of(part).into_iter().map(move |it| (part, it)))
        {
            let bond = &self.bonds[bond_id];
            if touched.contains(&bond.a) && touched.contains(&bond.b) {
                continue;
            }
            let kinds = [bond.a, bond.b].map(|end| &self.parts[end].kind);
            let strength =
                Strength::between(kinds.map(|it| &*it.material), kinds.map(|it| it.bond_material.as_deref()));
            let (center, normal) = bond.face(self.parts[bond.a].pose);
            let pressed = way.dot(normal) * if bond.a == part { 1.0 } else { -1.0 };
            let (mode, limit) = strength.along(pressed);
            // What a bond with no face can carry is left to the solve.
            capacity += if bond.area > 0.0 { limit * scale * bond.area } else { f32::INFINITY };
            if capacity >= force {
                return None;
            }
            let (joins, area) = (Joins::Bond(bond_id), bond.area);
            let tie = Tie { joins, nodes: [0; 2], center, normal, area, strength, stiffness: 1.0, rounds: 0 };
            cut.push(Fault { tie, strain: Strain { mode, stress: 0.0, limit: limit * scale }, axial: 0.0 });
        }
        for fault in &mut cut {
            fault.strain.stress = fault.strain.limit * force / capacity;
            fault.axial = if fault.strain.mode == Mode::Crushing { -fault.strain.stress } else { 0.0 };
        }
        (!cut.is_empty()).then_some((capacity / force, cut))
    }
}
