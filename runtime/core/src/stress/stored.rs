//! A frame in a save, also in the middle of a solve.
//!
//! The matrix and its factors are by far the largest part, and follow from the rest. So only the count of the steps that
//! made them is stored, and a load takes those steps again.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::block::Vec6;
use super::frame::{Frame, Task};
use super::multigrid::Setup;
use super::system::{LinkEdit, System};

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Frame { structure, loads, system, stale_system: _, failed_factorizations, task, buckling } = self;
        let system = system
            .as_ref()
            .map(|system| (&system.forces, &system.multigrid.setup, &system.edits, system.has_new_edits));
        (structure, loads, system, failed_factorizations, task, buckling).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Frame, D::Error> {
        let (structure, loads, system, failed_factorizations, task, buckling) = Deserialize::deserialize(deserializer)?;
        let frame = Frame { structure, loads, system: None, stale_system: None, failed_factorizations, task, buckling };
        frame.resume(system).ok_or_else(|| D::Error::custom("a frame does not fit together"))
    }
}

impl Frame {
    fn resume(mut self, system: Option<(Vec<Vec6>, Setup, Vec<LinkEdit>, bool)>) -> Option<Frame> {
        if !self.structure.is_sound() {
            return None;
        }
        if let Some((forces, setup, edits, has_new_edits)) = system {
            // It is assembled as it was then, and edited again.
            let mut earlier = self.structure.clone();
            for edit in edits.iter().rev() {
                *earlier.stiffness_scales.get_mut(edit.link as usize)? = edit.before;
            }
            let system = self.system.insert(Box::new(System::new(Some(&earlier).filter(|it| it.is_sound())?)));
            system.multigrid.repeat(&system.matrix, setup);
            edits.into_iter().for_each(|edit| system.edit(&earlier, edit));
            if std::mem::replace(&mut system.has_new_edits, has_new_edits) {
                system.multigrid.follow(&system.matrix);
            }
            system.forces = Some(forces).filter(|forces| forces.len() == system.links.len())?;
        }
        let vertices = self.system.as_ref().map(|system| system.matrix.graph.vertices());
        let fits = match &self.task {
            Task::Iterate(_, cg) => vertices.is_some_and(|count| cg.fits(count)),
            Task::BucklingSearch(search) => vertices.is_some_and(|count| search.fits(count)),
            _ => true,
        };
        fits.then_some(self)
    }
}
