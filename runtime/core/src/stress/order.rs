//! The order in which a factorisation eliminates vertices: least degree first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::network::Graph;

/// The work of one step of the search.
pub const STRIDE: u64 = 20_000;

/// The order of elimination, and the neighbours that each vertex has when its turn comes.
#[derive(Clone, Debug, Default)]
pub struct Order {
    pub vertices: Vec<u32>,
    pub starts: Vec<u32>,
    pub neighbours: Vec<u32>,
}

/// The search for an order. It gives up once elimination looks like taking over `most` products.
#[derive(Clone, Debug)]
pub struct Ordering {
    order: Order,
    lists: Vec<SmallVec<[u32; 8]>>,
    queue: BinaryHeap<Reverse<u64>>,
    products: u64,
    most: u64,
}

fn key(vertex: u32, degree: usize) -> Reverse<u64> {
    Reverse(((degree as u64) << 32) | u64::from(vertex))
}

impl Ordering {
    pub fn new(graph: &Graph, most: u64) -> Ordering {
        let mut lists = vec![SmallVec::<[u32; 8]>::new(); graph.vertices()];
        graph.for_each(|_, low, high| {
            lists[high].push(low as u32);
            lists[low].extend((low != 0).then_some(high as u32));
        });
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        let queue = (1..lists.len()).map(|vertex| key(vertex as u32, lists[vertex].len())).collect();
        let order = Order { vertices: Vec::new(), starts: vec![0], neighbours: Vec::new() };
        Ordering { order, lists, queue, products: 0, most }
    }

    /// Goes on for a while, and gives the work done. It breaks with the order, or with none.
    pub fn step(&mut self) -> (ControlFlow<Option<Order>>, u64) {
        let Ordering { order, lists, queue, products, most } = self;
        let (mut work, mut merged) = (0, Vec::new());
        while work < STRIDE {
            let Some(entry) = queue.pop() else { return (ControlFlow::Break(Some(std::mem::take(order))), work) };
            let vertex = entry.0 as u32;
            if entry != key(vertex, lists[vertex as usize].len()) {
                continue;
            }
            let around = std::mem::take(&mut lists[vertex as usize]);
            let (degree, left) = (around.len() as u64, (lists.len() - order.vertices.len()) as u64);
            let pairs = degree * (degree + 1) / 2;
            // Degrees seldom fall until the very end.
            if *products + pairs * left.saturating_sub(degree) > *most {
                return (ControlFlow::Break(None), work);
            }
            *products += pairs;
            for &other in around.iter().filter(|&&other| other != 0) {
                let list = &mut lists[other as usize];
                unite(list, &around, &mut merged);
                list.clear();
                list.extend(merged.iter().copied().filter(|&it| it != vertex && it != other));
                queue.push(key(other, list.len()));
                work += 6 + merged.len() as u64 / 3;
                *products += merged.len() as u64 / 8;
            }
            order.vertices.push(vertex);
            order.neighbours.extend(around);
            order.starts.push(order.neighbours.len() as u32);
        }
        (ControlFlow::Continue(()), work)
    }
}

/// Of two sorted lists.
fn unite(mut a: &[u32], mut b: &[u32], union: &mut Vec<u32>) {
    union.clear();
    while let (Some(&x), Some(&y)) = (a.first(), b.first()) {
        union.push(x.min(y));
        (a, b) = (&a[usize::from(x <= y)..], &b[usize::from(y <= x)..]);
    }
    union.extend(a.iter().chain(b));
}
