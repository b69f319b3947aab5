//! What the governor is told of the step.

use sunder_world::BodyId;
use sunder_world::tolerances::{CLEARANCE, SUPPORT_GAP};

use crate::debris::SupportContact;
use crate::edit::Edit;
use crate::motion::{Contact, Kind, Motion};
use crate::threads;

pub(super) fn report(motion: &Motion, edit: &mut Edit) {
    let awake = motion.awake().iter().filter(|&&id| motion.bodies[id].guest.is_none()).count();
    edit.debris.count_work(&edit.world, awake, motion.solve.contact_count());
    if !edit.debris.needs_supports(&edit.world) {
        return;
    }
    let (world, debris) = (&*edit.world, &*edit.debris);
    let is_piece = |id: &BodyId| motion.bodies[*id].has_parent;
    let is_loose_piece = |id: &BodyId| is_piece(id) && motion.bodies[*id].kind != Kind::Static;
    let is_deep = |it: &Contact| it.gap() < -CLEARANCE && !it.bodies().iter().all(is_loose_piece);
    let support = |contact: &Contact, piece: BodyId| {
        let near =
            contact.points().zip(contact.given.normal).filter(|(it, impulse)| *impulse > 0.0 || it.gap < SUPPORT_GAP);
        let ((other, normal), points) = (contact.seen_from(piece), near.map(|(point, _)| point.at));
        let (impulse, is_deep) = (contact.last_impulse, is_deep(contact));
        debris.support(world, SupportContact { piece, other, normal, points, impulse, is_deep })
    };
    let supports = threads::collect(&motion.contacts, |_, contacts, supports| {
        for contact in contacts.iter().filter(|it| it.last_impulse > 0.0 || it.is_enabled && is_deep(it)) {
            supports.extend(contact.bodies().into_iter().filter(is_piece).filter_map(|id| support(contact, id)));
        }
    });
    edit.debris.freeze_resting(&mut edit.world, supports);
}
