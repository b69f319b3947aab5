//! The pairs of Sunder's colliders that the broad phase has found.

use super::RunId;
use crate::prefetch::{ahead, prefetch};

/// For each collider, the others that it is near, each with its own place in that one's list.
#[derive(Default)]
pub(crate) struct Pairs(Vec<Vec<(RunId, u32)>>);

impl Pairs {
    #[inline]
    pub fn of(&self, run: RunId) -> impl DoubleEndedIterator<Item = RunId> + ExactSizeIterator + '_ {
        self.0.get(run as usize).map_or(&[][..], Vec::as_slice).iter().map(|&(other, _)| other)
    }

    /// Gives a function that prefetches the lists of some colliders, when it is called before each.
    #[inline]
    pub fn ahead(&self, runs: &[RunId]) -> impl FnMut() {
        let mut lists = ahead(runs, 8, |&run| self.0.get(run as usize).into_iter().for_each(prefetch));
        let mut items = ahead(runs, 4, |&run| self.0.get(run as usize).into_iter().for_each(|it| prefetch(&it[..])));
        move || {
            lists();
            items();
        }
    }

    pub fn add(&mut self, a: RunId, b: RunId) {
        self.0.resize_with(self.0.len().max(a.max(b) as usize + 1), Vec::new);
        let places = [a, b].map(|run| self.0[run as usize].len() as u32);
        self.0[a as usize].push((b, places[1]));
        self.0[b as usize].push((a, places[0]));
    }

    /// Drops the pairs of a collider that are not to be kept. A floor has many, and each still costs the same.
    pub fn retain(&mut self, run: RunId, mut keeps: impl FnMut(RunId) -> bool) {
        let count = self.of(run).len() as u32;
        for place in (0..count).rev() {
            let (other, twin) = self.0[run as usize][place as usize];
            if !keeps(other) {
                self.unlist(other, twin);
                self.unlist(run, place);
            }
        }
    }

    fn unlist(&mut self, run: RunId, place: u32) {
        self.0[run as usize].swap_remove(place as usize);
        if let Some(&(moved, twin)) = self.0[run as usize].get(place as usize) {
            self.0[moved as usize][twin as usize].1 = place;
        }
    }
}
