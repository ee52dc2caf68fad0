//! `moved` blocks that lead back to where they started, which Terraform refuses to plan.

use itertools::Itertools;

use super::wiring::installed;
use crate::graph;
use crate::model::config::{Config, Module, Move};
use crate::terraform::address::{Address, Key, Object};

/// Blocks of one module, each of which has to come after another.
pub struct MoveLoop<'a> {
    pub module: &'a Module,
    /// That of the first call of the module.
    pub path: &'a str,
    pub moves: Vec<&'a Move>,
    /// Indexes into `moves`: the first has to come before the second.
    pub order: Vec<(u32, u32)>,
}

/// One step of an address. An address that ends in a name stands for every instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part<'a> {
    Call(&'a str),
    Block(&'a Object),
    Instance(Option<&'a Key>),
}

pub fn loops_of_moves(config: &Config) -> Vec<MoveLoop<'_>> {
    let mut loops = Vec::new();
    for (call, module) in installed(config).filter(|(_, it)| it.moves.len() > 1).unique_by(|(_, it)| &it.directory) {
        let order = order(&module.moves);
        for members in graph::cyclic_components(module.moves.len(), order.iter().copied()) {
            let place = |index: &u32| members.binary_search(index).ok().map(|place| place as u32);
            loops.push(MoveLoop {
                module,
                path: &config.calls[call as usize].path,
                moves: members.iter().map(|&index| &module.moves[index as usize]).collect(),
                order: order.iter().filter_map(|(first, second)| place(first).zip(place(second))).collect(),
            });
        }
    }
    loops
}

/// A move comes after one that fills its source, or that fills a place which holds either of its ends. It comes
/// before one whose source holds either of its ends.
fn order(moves: &[Move]) -> Vec<(u32, u32)> {
    let ends = moves.iter().map(ends).collect_vec();
    let [by_source, by_destination] =
        [0, 1].map(|end| ends.iter().map(|ends| &ends[end][..]).zip(0..).into_group_map());
    let mut order = Vec::new();
    for ([from, to], ours) in ends.iter().zip(0..) {
        let around = [from, to].into_iter().flat_map(|end| (1..end.len()).map(|length| &end[..length]));
        let earlier = around.clone().chain([&from[..]]).filter_map(|place| by_destination.get(place)).flatten();
        order.extend(earlier.map(|&theirs| (theirs, ours)));
        order.extend(around.filter_map(|place| by_source.get(place)).flatten().map(|&theirs| (ours, theirs)));
    }
    order.into_iter().filter(|(first, second)| first != second).sorted().dedup().collect()
}

/// If either address ends in a key, both name one instance.
fn ends(block: &Move) -> [Vec<Part<'_>>; 2] {
    let mut ends = [&block.from, &block.to].map(parts);
    if ends.iter().all(|end| end.last() == Some(&Part::Instance(None))) {
        ends.iter_mut().for_each(|end| _ = end.pop());
    }
    ends
}

fn parts(address: &Address) -> Vec<Part<'_>> {
    let calls = address.module.iter().flat_map(|step| [Part::Call(&step.name), Part::Instance(step.key.as_ref())]);
    let block = [Part::Block(&address.object), Part::Instance(address.key.as_ref())];
    calls.chain(block.into_iter().filter(|_| address.object != Object::Module)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::folder::MemoryFolder;

    #[test]
    fn moves_loop_where_terraform_says_so() {
        for (moves, loops) in [
            ("x.a x.b, x.b x.a", true),
            ("x.a x.b, x.b x.c", false),
            ("x.a[0] x.a[1], x.a[1] x.a[0]", true),
            ("x.a[1] x.a[0], x.a[2] x.a[1]", false),
            ("x.a x.a[0], x.a[0] x.a", true),
            ("x.a x.b, x.b[0] x.a[0]", true),
            ("x.a x.b, x.b x.b[0]", false),
            ("module.m module.n, module.n.x.a module.m.x.a", true),
            ("module.m module.n, module.n.x.a x.a", false),
        ] {
            let block = |(from, to)| format!("moved {{\n from = {from}\n to = {to}\n}}\n");
            let text: String = moves.split(", ").filter_map(|pair| pair.split_once(' ')).map(block).collect();
            let folder = MemoryFolder([("main.tf".to_owned(), text.into_bytes())].into());
            let config = crate::read::config::load(".", &folder, None).unwrap();
            assert_eq!(!loops_of_moves(&config).is_empty(), loops, "{moves}");
        }
    }
}
