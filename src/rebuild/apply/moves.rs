//! The new addresses that a plan gives to objects in state: by `moved` blocks, and as `count` comes or goes.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::config::{Config, ItemKind, Module, Repetition};
use crate::terraform::address::{Address, Key, ModuleStep, Object};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

pub struct Moves<'a> {
    release: Release,
    /// Each `moved` block, with the path of the module that it stands in.
    written: Vec<(Vec<ModuleStep>, &'a Address, &'a Address)>,
    /// Indexes into `written`, by the last name and key of where they move from.
    by_source: FxHashMap<(&'a str, Option<&'a Key>), Vec<usize>>,
    modules: FxHashMap<&'a str, &'a Module>,
}

impl<'a> Moves<'a> {
    pub fn new(config: &'a Config, release: Release) -> Moves<'a> {
        let installed = || config.calls.iter().filter_map(|call| Some((call.path.as_str(), call.module.as_deref()?)));
        let written = installed().flat_map(|(path, module)| {
            module.moves.iter().map(move |block| (Address::parse(path).module, &block.from, &block.to))
        });
        let (written, mut by_source) = (written.collect::<Vec<_>>(), FxHashMap::<_, Vec<usize>>::default());
        for (index, (_, from, _)) in written.iter().enumerate() {
            names(from).last().into_iter().for_each(|last| by_source.entry(last).or_default().push(index));
        }
        Moves { release, written, by_source, modules: installed().collect() }
    }

    /// Returns whether the address changed.
    pub fn follow(&self, address: &mut Address) -> bool {
        let mut has_moved = false;
        // A chain of moves uses each at most once.
        for _ in &self.written {
            let sources = names(address).flat_map(|(name, key)| [(name, key), (name, None)]);
            let blocks = sources.filter_map(|source| self.by_source.get(&source)).flatten().sorted();
            let mut blocks = blocks.map(|&index| &self.written[index]);
            let Some(next) = blocks.find_map(|(home, from, to)| moved(address, home, from, to)) else { break };
            drop(blocks);
            (*address, has_moved) = (next, true);
        }
        let mut path = String::new();
        for step in address.module.iter_mut().filter(|_| self.release.has(Switch::ImpliedModuleMoves)) {
            let call = format!("module.{}", step.name);
            has_moved |= self.follow_count(&path, &call, &mut step.key);
            path = crate::terraform::address::join(&path, &call);
        }
        self.follow_count(&address.module_path(), &address.object.to_string(), &mut address.key) || has_moved
    }

    /// The only instance of a block becomes `[0]` when the block gains `count`, and the other way round.
    fn follow_count(&self, path: &str, name: &str, key: &mut Option<Key>) -> bool {
        let repetition = match self.modules.get(path).and_then(|module| module.item(name)).map(|item| &item.kind) {
            Some(ItemKind::Resource(resource)) => resource.repetition,
            Some(ItemKind::Call(call)) => call.repetition,
            _ => return false,
        };
        *key = match (repetition, &key) {
            (Repetition::Count, None) => Some(Key::Index(0)),
            (Repetition::Single, Some(Key::Index(0))) => None,
            (Repetition::ForEach, Some(Key::Index(0))) if self.release.has(Switch::ForEachDropsIndexZero) => None,
            _ => return false,
        };
        true
    }
}

/// The name and key of each call in an address, and of its resource.
fn names(address: &Address) -> impl Iterator<Item = (&str, Option<&Key>)> {
    let resource = match &address.object {
        Object::Resource { name, .. } => Some((name.as_str(), address.key.as_ref())),
        _ => None,
    };
    address.module.iter().map(|step| (step.name.as_str(), step.key.as_ref())).chain(resource)
}

fn moved(address: &Address, home: &[ModuleStep], from: &Address, to: &Address) -> Option<Address> {
    let (outer, inner) = address.module.split_at_checked(home.len())?;
    let (head, tail) = inner.split_at_checked(from.module.len())?;
    if outer.iter().zip(home).any(|(ours, theirs)| ours.name != theirs.name) {
        return None;
    }
    let mut result = Address { module: [outer, &to.module, tail].concat(), ..address.clone() };
    if from.object == Object::Module {
        let ((ours, our_path), (theirs, their_path)) = (head.split_last()?, from.module.split_last()?);
        let moves_every_instance = theirs.key.is_none() && to.module.last()?.key.is_none();
        if moves_every_instance {
            result.module[outer.len() + to.module.len() - 1].key = ours.key.clone();
        }
        return (our_path == their_path
            && ours.name == theirs.name
            && (moves_every_instance || ours.key == theirs.key))
            .then_some(result);
    }
    let moves_every_instance = from.key.is_none() && to.key.is_none();
    result.object = to.object.clone();
    result.key = if moves_every_instance { address.key.clone() } else { to.key.clone() };
    let matches = head == from.module && tail.is_empty() && address.object == from.object;
    (matches && (moves_every_instance || address.key == from.key)).then_some(result)
}
