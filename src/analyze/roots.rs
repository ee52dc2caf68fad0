//! Loads the root modules, and puts first the one that the other inputs are about.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::findings::inputs::Gap;
use crate::folder::Folder;
use crate::model::config::{Call, Config};
use crate::read::release::Told;
use crate::terraform::address::Address;
use crate::{Error, Inputs, Options, read};

/// How many addresses are looked up to choose between root modules.
const MOST_ADDRESSES: usize = 200;

pub struct Root {
    pub config: Config,
    /// It was given as a directory, and does not come out of a saved plan.
    pub is_directory: bool,
}

/// Stands in for a configuration that was not given.
pub fn unseen() -> Config {
    let root = Call { path: String::new(), caller: None, module: None };
    Config { input: String::new(), calls: vec![root], variable_files: Vec::new(), release: None }
}

pub fn load(inputs: &Inputs, options: &Options, told: Told, gaps: &mut Vec<Gap>) -> Result<Vec<Root>, Error> {
    let folders = inputs.roots.iter().map(|(_, folder)| folder.as_ref());
    let modules = read::config::Modules::new(folders, crate::evaluate::constant_text);
    let load = |name: &str, folder: &dyn Folder| modules.load(name, folder, told.named());
    let given: Vec<_> = inputs.roots.iter().unique_by(|(name, _)| name).collect();
    let loaded: Vec<Result<Config, Error>> = match given[..] {
        [] | [_] => given.iter().map(|(name, folder)| load(name, folder.as_ref())).collect(),
        _ => given.par_iter().map(|(name, folder)| load(name, folder.as_ref())).collect(),
    };
    let mut called = FxHashSet::default();
    for ((_, folder), config) in given.iter().zip(&loaded).filter(|_| options.roots_only) {
        let modules = config.iter().flat_map(|config| &config.calls[1..]).filter_map(|call| call.module.as_ref());
        called.extend(modules.map(|module| &module.directory).unique().map(|directory| folder.identity(directory)));
    }
    let is_root = |((_, folder), _): &(&&(String, Box<dyn Folder>), _)| !called.contains(&folder.identity(""));
    let roots =
        given.iter().zip(loaded).filter(is_root).map(|(_, config)| Ok(Root { config: config?, is_directory: true }));
    let mut roots = roots.collect::<Result<Vec<Root>, Error>>()?;
    if roots.len() > 1 {
        let addresses = addresses(inputs);
        let declared = |root: &Root| addresses.iter().filter(|address| root.config.item_at(address).is_some()).count();
        let best = roots.iter().rev().position_max_by_key(declared).map_or(0, |from_end| roots.len() - 1 - from_end);
        roots[..=best].rotate_right(1);
    }
    if let Some((name, folder)) = inputs.clues.saved_configs.first() {
        let saved = Root { config: load(name, folder)?, is_directory: false };
        match roots.first_mut() {
            None => roots.push(saved),
            Some(root) if !holds_all_of(&root.config, &saved.config) => {
                gaps.push(Gap::PlanOfOtherFiles { plan: name.clone(), directory: root.config.input.clone() });
                *root = saved;
            }
            Some(_) => {}
        }
    }
    Ok(roots)
}

fn addresses(inputs: &Inputs) -> Vec<Address> {
    let clues = &inputs.clues;
    let errors = clues.cycles.iter().flat_map(|error| &error.names);
    let names = errors
        .chain(clues.graphs.iter().flat_map(|graph| &graph.names))
        .map(|name| crate::terraform::address::Node::parse(name).address);
    let stored = clues.states.iter().flat_map(|state| &state.objects).map(|object| object.address.clone());
    let planned = clues.plans.iter().flat_map(|plan| &plan.changes).filter_map(|change| change.address.clone());
    names.chain(stored).chain(planned).take(MOST_ADDRESSES).collect()
}

/// Whether a checkout has every module of a saved plan, with the same text.
fn holds_all_of(checkout: &Config, saved: &Config) -> bool {
    let texts = |call: &Call| {
        call.module.iter().flat_map(|module| &module.files).map(|file| file.text.clone()).sorted().collect_vec()
    };
    let ours: rustc_hash::FxHashMap<&str, &Call> =
        checkout.calls.iter().map(|call| (call.path.as_str(), call)).collect();
    saved.calls.iter().all(|call| ours.get(call.path.as_str()).is_some_and(|ours| texts(ours) == texts(call)))
}
