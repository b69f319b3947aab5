//! Takes the overlaps out of cells that were made apart from each other.

use super::convex::Convex;
use super::solid::Tolerance;

/// A cell gives up this share of what it could keep, rather than break into more pieces.
const SCRAP: f64 = 0.004;
/// Past this many cells, a trimmed cell keeps only its largest piece.
pub(super) const MAX_PIECES: usize = 1024;

/// A cell, and which of the model's groups it belongs to. Every group but 0 is an intact node, with one cell.
pub(super) type Member = (u32, Convex);

/// The same cells, less what they share. Where it makes no more pieces, the later cell gives way.
pub(super) fn trim(cells: Vec<Member>, tolerance: Tolerance) -> Vec<Member> {
    let mut settled: Vec<Member> = Vec::new();
    for (group, cell) in cells {
        let mut pieces = vec![cell];
        let room = settled.len() < MAX_PIECES;
        for (_, earlier) in &mut settled {
            let most = if group == 0 && room && pieces.len() < 16 { 8 } else { 1 };
            pieces = pieces.into_iter().flat_map(|piece| settle(piece, earlier, most, tolerance)).collect();
        }
        settled.extend(pieces.into_iter().map(|piece| (group, piece)));
    }
    settled
}

/// Parts `later` from `earlier`, and gives what is left of it in at most `most` pieces.
fn settle(later: Convex, earlier: &mut Convex, most: usize, tolerance: Tolerance) -> Vec<Convex> {
    if later.bounds().gap(earlier.bounds()) > 0.0 {
        return vec![later];
    }
    let mut shared = later.clone();
    earlier.face_planes(tolerance.speck()).into_iter().for_each(|plane| shared.clip(plane, 0.0));
    let (overlap, area) = shared.measure();
    if overlap <= area * tolerance.band / 2.0 {
        return vec![later];
    }
    let (pieces, whole) = subtract(&later, earlier, overlap, most, tolerance);
    if (pieces.len() > 1 || !whole)
        && overlap < earlier.volume() / 2.0
        && let (mut one, true) = subtract(earlier, &later, overlap, 1, tolerance)
        && let Some(smaller) = one.pop()
    {
        *earlier = smaller;
        return vec![later];
    }
    pieces
}

/// The largest pieces of `cell` outside `hole`, and whether they are all but scrap.
fn subtract(cell: &Convex, hole: &Convex, overlap: f64, most: usize, tolerance: Tolerance) -> (Vec<Convex>, bool) {
    let scrap = (SCRAP * (cell.volume() - overlap)).max(SCRAP / 4.0 * overlap);
    let (mut rest, mut pieces, faces) = (cell.clone(), Vec::new(), hole.face_planes(tolerance.speck()));
    while rest.volume() - overlap > scrap && pieces.len() < most {
        let cuts = faces.iter().copied().filter(|&plane| rest.reach(plane) > 4.0 * tolerance.band);
        let outside = cuts.map(|plane| (plane, rest.clipped(plane.flipped())));
        let largest = outside.map(|(plane, piece)| (piece.volume(), plane, piece)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, plane, piece)) = largest else { break };
        pieces.push(piece);
        rest.clip(plane, 0.0);
    }
    (pieces, rest.volume() - overlap <= scrap)
}
