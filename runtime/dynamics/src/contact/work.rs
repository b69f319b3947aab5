//! The work that an island's impulses do, and the factor by which to scale them.

use glam::Vec4;

/// The most that one substep scales an island's impulses by.
const MAX_SCALE: f32 = 3.0;

/// Sums over contacts, each weighted by its impulses: how much faster they must part, and how much faster twice the impulses
/// would have them part. The first two are of the normal impulses alone, and padded against jams. The other two are
/// exact, and take in friction.
#[derive(Clone, Copy, Default)]
pub(super) struct Work(Vec4);

impl Work {
    #[inline(always)]
    pub fn new(sums: [f32; 4]) -> Work {
        Work(sums.into())
    }

    /// The factor at which the normal impulses do no work. It is never so great that all the impulses together add energy:
    /// padding would keep a load that has been stopped from being let go, and old friction would push on a wedge that has turned back.
    pub fn factor(self) -> f32 {
        let [needed, given, all_needed, all_given] = self.0.to_array();
        let root = |needed: f32, given: f32| Some(1.0 + needed / given).filter(|it| given > 0.0 && it.is_finite());
        root(needed, given).unwrap_or(1.0).min(root(all_needed, all_given).unwrap_or(MAX_SCALE)).clamp(0.0, MAX_SCALE)
    }
}

impl std::ops::AddAssign for Work {
    #[inline(always)]
    fn add_assign(&mut self, other: Work) {
        self.0 += other.0;
    }
}
