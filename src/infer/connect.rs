//! Joins the nodes into one component with few and likely waits, where their order is no help.

use petgraph::unionfind::UnionFind;

use super::Evidence;
use super::cost::{Cost, IMPLAUSIBLE, window};
use super::weights::EVEN;
use crate::graph::{self, Wait};

/// Adds waits until there is one component, or every wait that would help is ruled out. Says whether all that it
/// added are plausible, and enough.
pub fn connect(evidence: &Evidence, waits: &mut Vec<Wait>) -> bool {
    let mut plausible = true;
    loop {
        let mut pieces = Pieces::new(evidence.outline.nodes.len(), waits);
        if pieces.members.len() <= 1 {
            return plausible;
        }
        let before = waits.len();
        for outward in [true, false] {
            for piece in 0..pieces.members.len() {
                let lacks = if outward { !pieces.waits[piece] } else { !pieces.awaited[piece] };
                if let Some((cost, from, to)) = lacks.then(|| pieces.best_wait(evidence, piece, outward)).flatten() {
                    plausible &= cost < IMPLAUSIBLE;
                    pieces.add(from, to);
                    waits.push(evidence.guess(from, to, EVEN));
                }
            }
        }
        if waits.len() == before {
            return false;
        }
    }
}

/// The components so far, single nodes included.
struct Pieces {
    members: Vec<Vec<u32>>,
    piece_of: Vec<usize>,
    /// Whether each waits for another.
    waits: Vec<bool>,
    awaited: Vec<bool>,
    /// The pieces that waits join, in either direction.
    chains: UnionFind<usize>,
}

impl Pieces {
    fn new(count: usize, waits: &[Wait]) -> Pieces {
        let loops = (0..count as u32).map(|node| (node, node));
        let members = graph::cyclic_components(count, waits.iter().map(|wait| (wait.from, wait.to)).chain(loops));
        let mut piece_of = vec![0; count];
        for (piece, nodes) in members.iter().enumerate() {
            nodes.iter().for_each(|&node| piece_of[node as usize] = piece);
        }
        let (none, chains) = (vec![false; members.len()], UnionFind::new(members.len()));
        let mut pieces = Pieces { members, piece_of, waits: none.clone(), awaited: none, chains };
        waits.iter().for_each(|wait| pieces.add(wait.from, wait.to));
        pieces
    }

    fn add(&mut self, from: u32, to: u32) {
        let (from, to) = (self.piece_of[from as usize], self.piece_of[to as usize]);
        if from != to {
            (self.waits[from], self.awaited[to]) = (true, true);
            self.chains.union(from, to);
        }
    }

    /// The best wait out of a piece or into it. Candidates are the nodes listed nearest to its members.
    fn best_wait(&self, evidence: &Evidence, piece: usize, outward: bool) -> Option<(Cost, u32, u32)> {
        let count = self.piece_of.len();
        let mut best = None;
        for &inside in &self.members[piece] {
            let distances = (1..count).take(window(count));
            for outside in distances.map(|distance| (inside as usize + count - distance) % count) {
                let (from, to) = if outward { (inside, outside as u32) } else { (outside as u32, inside) };
                let other = self.piece_of[outside];
                let Some(cost) = (other != piece).then(|| evidence.cost(from, to)).flatten() else { continue };
                // One long loop takes fewer waits than many short ones.
                let spare = if outward { self.awaited[other] } else { self.waits[other] };
                let rank = cost
                    + evidence.weights.join_needs_no_wait * Cost::from(spare)
                    + evidence.weights.join_closes_short_loop * Cost::from(self.chains.equiv(piece, other));
                if best.is_none_or(|(best, _)| rank < best) {
                    best = Some((rank, (cost, from, to)));
                }
            }
        }
        best.map(|(_, wait)| wait)
    }
}
