//! The contacts of each region, in batches.

use super::batch::Batch;
use super::work::Work;
use crate::BodyIndex;
use crate::body::Twist;
use crate::regions::join;
use crate::simd::LANES;
use crate::solver::Bodies;
use crate::sweeps::FEWEST_SWEEPS;

#[derive(Default)]
pub(super) struct Region {
    /// Its bodies. The first is static.
    pub bodies: std::ops::Range<usize>,
    /// Its own contacts: those of large islands first, and each sort in the order of adding.
    pub contacts: Vec<u32>,
    pub batches: Vec<Batch>,
    /// The most sweeps that any of them gets.
    pub sweeps: u8,
    /// By body: the first batch that may take another of its contacts.
    next_batch: Vec<u32>,
    /// For each batch, itself if it has a free lane, or else a later one.
    open: Vec<u32>,
    /// The contacts of each batch, and how many.
    pub lanes: Vec<([u32; LANES], u8)>,
}

impl Region {
    /// Puts each contact in the first batch after those of its bodies' earlier contacts. No dynamic body is then in one
    /// batch twice, and a sweep over the batches gives just what one over the contacts, in their order, would.
    ///
    /// The contacts of large islands share no batch with the rest, or a few loose bodies would buy a whole heap their many sweeps.
    pub fn schedule(&mut self, all: &[[BodyIndex; 2]], bodies: &Bodies) {
        let Region { bodies: own, contacts, next_batch, open, lanes, .. } = self;
        open.clear();
        lanes.clear();
        next_batch.clear();
        next_batch.resize(own.len(), 0);
        let is_in_small_island =
            |&contact: &u32| all[contact as usize].iter().any(|body| bodies.sweeps[body.get()] > FEWEST_SWEEPS);
        contacts.sort_by_key(is_in_small_island);
        let (large, mut first) = (contacts.partition_point(|contact| !is_in_small_island(contact)), 0);
        for (place, &contact) in contacts.iter().enumerate() {
            if place == large {
                first = lanes.len();
            }
            let ends = all[contact as usize].map(BodyIndex::get);
            let mut nth =
                ends.iter().map(|body| next_batch[body.saturating_sub(own.start)] as usize).fold(first, usize::max);
            while open.get(nth).is_some_and(|&next| next as usize != nth) {
                let next = open[nth] as usize;
                open[nth] = open.get(next).copied().unwrap_or(next as u32);
                nth = next;
            }
            if nth == lanes.len() {
                lanes.push(Default::default());
                open.push(nth as u32);
            }
            let (members, len) = &mut lanes[nth];
            (members[usize::from(*len)], *len) = (contact, *len + 1);
            open[nth] += u32::from(usize::from(*len) == LANES);
            for body in ends.into_iter().filter(|&body| bodies.is_dynamic(body)) {
                next_batch[body - own.start] = nth as u32 + 1;
            }
        }
    }
}

/// What a pass may write, by body, from the first body of a region on.
pub(super) struct Outputs<'a> {
    pub twists: &'a mut [Twist],
    pub changed_in: &'a mut [u8],
    pub sums: &'a mut [Work],
}

/// Runs a pass over a tree of regions, each after its two halves. Tells whether `work` said so of any.
pub(super) fn visit(
    regions: &mut [Region],
    outputs: Outputs,
    is_parallel: bool,
    work: &(impl Fn(&mut Region, Outputs) -> bool + Sync),
) -> bool {
    let (low, rest) = regions.split_at_mut(regions.len() / 2);
    let Some((own, high)) = rest.split_first_mut() else { return false };
    let mut is_any = false;
    if let Some(first) = high.first() {
        let at = first.bodies.start - own.bodies.start;
        let (twists, changed_in, sums) =
            (outputs.twists.split_at_mut(at), outputs.changed_in.split_at_mut(at), outputs.sums.split_at_mut(at));
        let (a, b) = join(
            is_parallel,
            || visit(low, Outputs { twists: twists.0, changed_in: changed_in.0, sums: sums.0 }, is_parallel, work),
            || visit(high, Outputs { twists: twists.1, changed_in: changed_in.1, sums: sums.1 }, is_parallel, work),
        );
        is_any = a | b;
    }
    work(own, outputs) | is_any
}
