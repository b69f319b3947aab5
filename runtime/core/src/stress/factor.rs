//! Solves a network exactly, by eliminating its vertices one by one.
//!
//! Chains and trees go first, as springs in series. That takes no differences, so a soft spring beside a stiff one keeps its
//! digits. What is left is a block Cholesky factorisation.

use super::block::{Block, EMPTY, Six, ZERO, accumulate, add, fetch, invert, product, sub, times, transpose};
use super::network::Network;
use super::order::Order;
use crate::wide::wide;

/// The work of one product of two blocks.
const PRODUCT: u64 = 2;
/// Columns that are fetched at once on the way back.
const AHEAD: usize = 16;

/// Everything here is indexed by turn. The ground's is the last, and never comes.
#[derive(Clone, Debug)]
pub struct Factor {
    vertices: Vec<u32>,
    starts: Vec<u32>,
    /// Rising within each column.
    rows: Vec<u32>,
    /// The spring to each row; once eliminated, the share of the column's load that the row takes.
    blocks: Vec<Block>,
    compliances: Vec<Block>,
    /// The matrix's diagonal, from when the chains are gone until all is eliminated.
    diagonal: Vec<Block>,
    scratch: Vec<Six>,
}

impl Factor {
    pub fn new(network: &Network, order: Order) -> Factor {
        let Order { vertices, starts, neighbours: mut rows } = order;
        let mut turns = vec![vertices.len() as u32; network.graph.vertices()];
        vertices.iter().enumerate().for_each(|(turn, &vertex)| turns[vertex as usize] = turn as u32);
        rows.iter_mut().for_each(|row| *row = turns[*row as usize]);
        starts.windows(2).for_each(|ends| rows[ends[0] as usize..ends[1] as usize].sort_unstable());
        let mut blocks = vec![EMPTY; rows.len()];
        network.graph.for_each(|edge, low, high| {
            let (column, row) = (turns[low].min(turns[high]) as usize, turns[low].max(turns[high]));
            let (start, end) = (starts[column] as usize, starts[column + 1] as usize);
            let entry = start + rows[start..end].partition_point(|&other| other < row);
            accumulate(&mut blocks[entry], &network.springs[edge], 1.0);
        });
        let (compliances, scratch) = (Vec::with_capacity(vertices.len()), vec![ZERO; vertices.len() + 1]);
        Factor { vertices, starts, rows, blocks, compliances, diagonal: Vec::new(), scratch }
    }

    pub fn is_ready(&self) -> bool {
        self.compliances.len() == self.vertices.len()
    }

    /// The work of one solve.
    pub fn size(&self) -> u64 {
        (2 * self.rows.len() + self.vertices.len()) as u64
    }

    #[inline(always)]
    fn column(&self, turn: usize) -> std::ops::Range<usize> {
        self.starts[turn] as usize..self.starts[turn + 1] as usize
    }

    /// Eliminates the next vertex, and returns the work.
    pub fn eliminate(&mut self) -> u64 {
        let turn = self.compliances.len();
        let column = self.column(turn);
        if self.diagonal.is_empty() && column.len() > 2 {
            self.sum_diagonal(turn);
        }
        wide!({
            let mut pivot = self.diagonal.get(turn).copied().unwrap_or(EMPTY);
            if self.diagonal.is_empty() {
                self.blocks[column.clone()].iter().for_each(|spring| accumulate(&mut pivot, spring, 1.0));
            }
            let compliance = invert(&pivot);
            self.compliances.push(compliance);
            // From the last row up, so that the later rows hold shares already while this one still holds its spring.
            for entry in column.clone().rev() {
                let (spring, row) = (self.blocks[entry], self.rows[entry] as usize);
                let (across, mut target) = (transpose(&spring), self.starts[row] as usize);
                let (done, open) = self.blocks.split_at_mut(column.end);
                done[entry] = product(&spring, &compliance);
                if let Some(own) = self.diagonal.get_mut(row) {
                    accumulate(own, &product(&done[entry], &across), -1.0);
                }
                for (share, later) in done[entry + 1..].iter().zip(&self.rows[entry + 1..]) {
                    while self.rows[target] != *later {
                        target += 1;
                    }
                    let (sum, fill) = (&mut open[target - column.end], product(share, &across));
                    if self.diagonal.is_empty() {
                        // Springs in series are symmetric; rounding that says otherwise would grow along the chain.
                        accumulate(sum, &transpose(&fill), 0.5);
                        accumulate(sum, &fill, 0.5);
                    } else {
                        accumulate(sum, &fill, 1.0);
                    }
                }
            }
        });
        if self.is_ready() {
            self.diagonal = Vec::new();
        }
        PRODUCT * (3 + column.len() * (column.len() + 3) / 2) as u64
    }

    fn sum_diagonal(&mut self, first: usize) {
        self.diagonal = vec![EMPTY; self.vertices.len() + 1];
        for turn in first..self.vertices.len() {
            for entry in self.column(turn) {
                accumulate(&mut self.diagonal[turn], &self.blocks[entry], 1.0);
                accumulate(&mut self.diagonal[self.rows[entry] as usize], &self.blocks[entry], 1.0);
            }
        }
    }

    /// The shares of a column add up to one, so its first row takes what the others leave: no force is lost to rounding.
    pub fn solve(&mut self, loads: &[Six], motion: &mut [Six]) {
        let mut values = std::mem::take(&mut self.scratch);
        values.iter_mut().zip(&self.vertices).for_each(|(value, &vertex)| *value = loads[vertex as usize]);
        wide!({
            for turn in 0..self.vertices.len() {
                let (column, load) = (self.column(turn), values[turn]);
                let mut rest = load;
                for entry in column.start + 1..column.end {
                    let (share, row) = (times(&self.blocks[entry], &load), self.rows[entry] as usize);
                    (values[row], rest) = (add(&values[row], &share), sub(&rest, &share));
                }
                let first = self.rows[column.start] as usize;
                values[first] = add(&values[first], &rest);
            }
            values[self.vertices.len()] = ZERO;
            for turn in (0..self.vertices.len()).rev() {
                let column = self.column(turn);
                if turn % AHEAD == 0 && turn > 0 {
                    fetch(&self.blocks[self.column(turn - AHEAD).start..column.start]);
                    fetch(&self.compliances[turn - AHEAD..turn]);
                }
                let base = values[self.rows[column.start] as usize];
                let mut own = times(&self.compliances[turn], &values[turn]);
                for entry in column.start + 1..column.end {
                    let relative = sub(&values[self.rows[entry] as usize], &base);
                    own = add(&own, &times(&transpose(&self.blocks[entry]), &relative));
                }
                values[turn] = add(&own, &base);
                motion[self.vertices[turn] as usize] = values[turn];
            }
        });
        self.scratch = values;
    }
}
