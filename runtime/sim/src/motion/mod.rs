//! The rigid-body step, apart from avian: colliders, contacts, joints, the solver and sleep.
//!
//! The outcome of a step follows from the world's rows and from what [`Stored`] holds, and from nothing else. Pairs are taken
//! in the order of their handles, and which pairs the broad phase happens to know of makes no difference. So a run that is
//! saved and loaded goes on as one that was not.

mod character;
mod colliders;
mod contact;
mod joints;
mod narrow;
mod pairs;
mod proxy;
mod seams;
mod sleep;
mod solve;
mod sync;
mod tunnelling;
mod tyres;
mod warm_start;

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Vec3;
use serde::{Deserialize, Serialize};
use sunder_world::save::{Restored, require};
use sunder_world::{BodyId, World};

pub(crate) use character::{APOTHEM, PEBBLE_SHARE};
pub(crate) use colliders::{Piece, Run, RunChange, RunId, Runs, Swept};
pub use contact::BodyContact;
pub(crate) use contact::{ByBody, Contact, ContactPoint};
pub(crate) use narrow::Task;
pub(crate) use pairs::Pairs;
pub(crate) use proxy::{Kind, Proxies, Proxy};
pub(crate) use solve::{Immersion, RESTITUTION_THRESHOLD};

/// The state of the rigid-body step.
#[derive(Default)]
pub(crate) struct Motion {
    /// Those of the bodies that are awake, in the order of their keys.
    pub contacts: Vec<Contact>,
    /// Pieces that are near each other and do not touch, each pair with the axis that parts it. They are in that order too.
    apart: Vec<(contact::Key, Vec3)>,
    pub joints: joints::Joints,
    sleep: sleep::Sleep,
    /// The world's gravity in the last step, and the linear and angular acceleration that each body had besides.
    gravity: Vec3,
    accelerations: BTreeMap<BodyId, (Vec3, Vec3)>,

    // The rest follows from the world, or lasts for one step.
    pub bodies: Proxies,
    pub runs: Runs,
    /// The bodies that move in this step, in the order of their handles.
    awake: Vec<BodyId>,
    narrow: narrow::Scratch,
    pub solve: solve::Solve,
    /// What water does to bodies in this step, in the order of their handles.
    pub immersions: Vec<(BodyId, Immersion)>,
}

/// What a save keeps of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    contacts: Vec<Contact>,
    apart: Vec<(contact::Key, Vec3)>,
    joints: joints::Joints,
    sleep: sleep::Stored,
    gravity: Vec3,
    accelerations: BTreeMap<BodyId, (Vec3, Vec3)>,
}

impl Motion {
    /// The bodies that move in this step.
    pub fn awake(&self) -> &[BodyId] {
        &self.awake
    }

    /// Those of them that a kinematic motion or a motor drives.
    pub fn driven(&self, world: &World) -> Vec<BodyId> {
        let kinematic = self.awake.iter().copied().filter(|&id| self.bodies[id].kind == Kind::Kinematic);
        let moved = self.joints.driven(world).flatten().filter(|&id| self.bodies[id].kind == Kind::Dynamic);
        kinematic.chain(moved).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// What pressed on a body in the last step, or when it fell asleep.
    pub fn contacts_of<'a>(&'a self, world: &'a World, id: BodyId) -> impl Iterator<Item = BodyContact> + 'a {
        let awake = self.contacts.iter().filter(|it| !it.bodies().into_iter().any(|id| self.sleep.is_asleep(id)));
        let own = awake.chain(self.sleep.contacts_at(id)).filter(move |it| it.bodies().contains(&id));
        own.filter_map(move |contact| contact.report(world, id))
    }

    pub fn to_stored(&self) -> Stored {
        Stored {
            contacts: self.contacts.clone(),
            apart: self.apart.clone(),
            joints: self.joints.clone(),
            sleep: self.sleep.to_stored(),
            gravity: self.gravity,
            accelerations: self.accelerations.clone(),
        }
    }

    pub fn restore(stored: Stored, world: &World) -> Restored<Motion> {
        let Stored { contacts, apart, joints, sleep, gravity, accelerations } = stored;
        require(contacts.iter().all(Contact::is_sound), "a contact is out of range")?;
        let sleep = sleep::Sleep::restore(sleep, world)?;
        Ok(Motion { contacts, apart, joints, sleep, gravity, accelerations, ..Motion::default() })
    }
}
