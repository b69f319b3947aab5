//! Spending an energy budget on the cells of a solid, from the surface inward.

use super::Breakdown;

/// Halvings of the search for how far an energy budget goes.
const HALVINGS: usize = 26;

/// A cell that is for sale.
#[derive(Clone, Copy, Debug)]
pub struct Lot {
    /// How far it lies beyond where the striker has been, in cells.
    pub distance: f32,
    /// The share of it that is matter.
    pub fill: f32,
    /// Of a whole cell of its matter, J.
    pub price: Breakdown,
}

impl Lot {
    /// The share of the cell that goes when the hollow reaches `reach` cells.
    #[inline]
    pub fn taken(&self, reach: f32) -> f32 {
        (self.fill - (0.5 + self.distance - reach).clamp(0.0, 1.0)).max(0.0)
    }
}

/// How far, up to `farthest` cells, `budget` hollows out the lots while taking at most `most` cells of matter.
/// The breakdown's total is the budget: what could not be spent counts as refused.
pub fn hollow(lots: &[Lot], budget: f32, most: f32, farthest: f32) -> (f32, Breakdown) {
    let mut open: Vec<(Lot, f32)> = lots.iter().map(|lot| (*lot, lot.price.total())).collect();
    let nearest = lots.iter().map(|lot| lot.distance).fold(farthest, f32::min);
    let (mut low, mut high) = (nearest - 0.5, farthest);
    // The cost and the matter of the lots that go whole, and whether anything but the budget set the bound.
    let (mut sure, mut limited) = ((0.0, 0.0), true);
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        let (cost, cells) = open.iter().fold(sure, |(cost, cells): (f64, f64), (lot, price)| {
            let taken = f64::from(lot.taken(middle));
            (cost + taken * f64::from(*price), cells + taken)
        });
        if cost > f64::from(budget) || cells > f64::from(most) {
            (high, limited) = (middle, cost <= f64::from(budget));
        } else {
            low = middle;
        }
        open.retain(|(lot, price)| {
            let gone = lot.taken(low) >= lot.fill;
            if gone {
                sure = (sure.0 + f64::from(lot.fill) * f64::from(*price), sure.1 + f64::from(lot.fill));
            }
            !gone && lot.taken(high) > 0.0
        });
    }
    let bill_at =
        |reach| lots.iter().fold(Breakdown::default(), |breakdown, lot| breakdown + lot.price * lot.taken(reach));
    let breakdown = bill_at(if limited { low } else { high });
    let left = budget - breakdown.total();
    (low, if limited && left > 0.0 { breakdown + Breakdown::refusal(left) } else { breakdown.scaled_to(budget) })
}
