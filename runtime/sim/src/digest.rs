//! One number for the whole state of a world.

use bevy::math::Vec3;
use xxhash_rust::xxh3::Xxh3;

use crate::{Handle, Sim};

struct Digest(Xxh3);

impl Digest {
    fn word(&mut self, word: u64) {
        self.0.update(&word.to_le_bytes());
    }

    fn handle(&mut self, handle: impl Into<Handle>) {
        self.word(handle.into().to_bits());
    }

    fn numbers(&mut self, numbers: &[f32]) {
        numbers.iter().for_each(|number| self.0.update(&number.to_le_bytes()));
    }

    fn vectors(&mut self, vectors: &[Vec3]) {
        vectors.iter().for_each(|vector| self.numbers(&vector.to_array()));
    }

    fn text(&mut self, text: &str) {
        self.word(text.len() as u64);
        self.0.update(text.as_bytes());
    }
}

impl Sim {
    /// A hash of every body, part, bond, mark, joint and round, the count of events, the HUD and the outcome.
    pub fn digest(&self) -> u64 {
        let mut digest = Digest(Xxh3::new());
        digest.word(self.tick);
        digest.word(self.shared_queue().queued);
        digest.word(self.blasts.len() as u64);
        for (id, body) in self.bodies() {
            digest.handle(id);
            digest.text(body.name.as_deref().unwrap_or_default());
            digest.vectors(&[body.pose.position, body.velocity, body.spin]);
            digest.numbers(&body.pose.rotation.to_array());
            for member in body.members() {
                let part = &self.parts[member];
                digest.handle(member);
                digest.text(&part.kind.material.id);
                digest.vectors(&[part.pose.position]);
                digest.numbers(&[part.kg, part.wear, part.shape.volume(), self.max_health(member.into())]);
                part.solid().into_iter().for_each(|solid| digest.word(solid.grid.digest()));
                self.bonds_of(member).into_iter().for_each(|bond| digest.handle(bond));
            }
            for mark in &body.marks {
                digest.numbers(&mark.at.extend(mark.radius).to_array());
            }
        }
        for (id, joint) in self.joints() {
            digest.handle(id);
            joint.parts().into_iter().for_each(|part| digest.handle(part));
            digest.numbers(&[joint.force, joint.torque, joint.length]);
        }
        for (id, round) in self.rounds() {
            digest.handle(id);
            digest.vectors(&[round.position, round.velocity]);
            digest.numbers(&[round.damage, round.power]);
        }
        self.show.hud.values().for_each(|(text, _)| digest.text(text));
        digest.text(self.outcome.as_ref().map_or("", |outcome| outcome.name()));
        digest.0.digest()
    }
}
