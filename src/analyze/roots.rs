//! Loads the root modules, and puts first the one that the other inputs are about.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::loader::Loader;
use super::since::{self, Differences, Lines, Versions};
pub use super::units::Units;
use crate::findings::inputs::Gap;
use crate::folder::Folder;
use crate::model::config::{Call, Config};
use crate::read::config::syntax;
use crate::read::release::Detected;
use crate::terraform::address::Address;
use crate::terragrunt::{Place, Unit};
use crate::{Error, Inputs, Options, Variable};

/// How many addresses are looked up to choose between root modules.
const MOST_ADDRESSES: usize = 200;

pub struct Root<'a> {
    pub config: Config,
    /// `None` where it comes out of a saved plan.
    pub folder: Option<&'a dyn Folder>,
    /// The Terragrunt unit that runs it, and the directory through which that is read.
    pub unit: Option<(&'a Unit, &'a Place<'a>)>,
    pub earlier: Option<&'a dyn Folder>,
    /// `None` unless something that it is read from differs at the earlier revision.
    pub new_lines: Option<Lines>,
}

impl Root<'_> {
    pub fn name(&self) -> &str {
        self.unit.map_or(&self.config.input, |(unit, _)| &unit.name)
    }
}

#[derive(Default)]
pub struct Roots<'a> {
    pub checked: Vec<Root<'a>>,
    pub unreadable: Vec<(&'a str, Error)>,
    /// How many were left out as no change reaches them.
    pub unchanged: usize,
    pub gaps: Vec<Gap>,
}

/// Stands in for a configuration that was not given.
pub fn unseen() -> Config {
    let root = Call { path: String::new(), caller: None, module: None };
    Config { input: String::new(), calls: vec![root], variable_files: Vec::new(), release: None }
}

/// Among several root modules, one that cannot be read stops no other.
pub fn load<'a>(
    inputs: &'a Inputs,
    units: &'a Units,
    options: &Options,
    detected: Detected,
) -> Result<Roots<'a>, Error> {
    for (path, bytes) in files(&options.variables) {
        syntax::variable_values(&syntax::variable_file(path, bytes))?;
    }
    let loader = Loader::new(inputs.roots.iter().map(|(_, folder)| &**folder), &options.variables, detected);
    let loader = loader
        .keeping_syntax(inputs.roots.len() == 1 && !(inputs.clues.states.is_empty() && inputs.earlier.is_empty()));
    let given = units.roots();
    let load = |&(place, unit): &(&Place, Option<&Unit>)| loader.load(place.name, place.folder, unit);
    let loaded: Vec<Result<Config, Error>> = crate::parallel::map(given.iter().collect(), load);
    let mut called = FxHashSet::default();
    for ((Place { folder, .. }, _), config) in given.iter().zip(&loaded).filter(|_| options.roots_only) {
        let modules = config.iter().flat_map(|config| &config.calls).filter_map(|call| call.module.as_ref());
        let modules = modules.filter(|module| !module.directory.is_empty());
        called.extend(modules.map(|module| &module.directory).unique().map(|directory| folder.identity(directory)));
    }
    let (mut roots, differences) = (Roots::default(), Differences::default());
    let skips_unchanged = options.roots_only
        && inputs.names.len() == inputs.roots.len()
        && files(&options.variables).eq(files(&options.earlier_variables));
    let is_one_of_many = units.places.len().max(given.len()) > 1 || options.roots_only;
    for (place, error) in &units.tree.unreadable {
        if !is_one_of_many {
            return Err(error.clone());
        }
        roots.unreadable.push((units.places[*place].name, error.clone()));
    }
    let is_root =
        |(place, unit): &(&Place, Option<&Unit>)| unit.is_some() || !called.contains(&place.folder.identity(""));
    for (&(place, unit), config) in given.iter().zip(loaded).filter(|(root, _)| is_root(root)) {
        let Place { name, folder: now, .. } = *place;
        let earlier = inputs.earlier.get(name).map(|folder| &**folder);
        let new_lines = earlier.and_then(|earlier| {
            let of_unit = unit.map(|unit| unit.directories(place)).unwrap_or_default();
            let directories = config.iter().flat_map(since::directories).chain([""]);
            let directories = directories.chain(of_unit.iter().map(String::as_str));
            differences.among(Versions { now, earlier }, directories)
        });
        // Which modules a root calls is unknown once it cannot be read, and the change may have broken one of them.
        let was_unreadable =
            |folder| Loader::new([folder].into_iter(), &[], detected).load(name, folder, unit).is_err();
        let is_unchanged =
            new_lines.is_none() && earlier.is_some_and(|folder| config.is_ok() || was_unreadable(folder));
        match config {
            _ if skips_unchanged && is_unchanged => roots.unchanged += 1,
            Ok(config) => {
                roots.checked.push(Root { config, folder: Some(now), unit: unit.zip(Some(place)), earlier, new_lines })
            }
            Err(error) if is_one_of_many => roots.unreadable.push((name, error)),
            Err(error) => return Err(error),
        }
    }
    put_first_the_likeliest(&mut roots.checked, inputs);
    if let Some((name, folder)) = inputs.clues.saved_configs.first() {
        let saved =
            Root { config: loader.load(name, folder, None)?, folder: None, unit: None, earlier: None, new_lines: None };
        match roots.checked.first_mut() {
            None => roots.checked.push(saved),
            Some(root) if !holds_all_of(&root.config, &saved.config) => {
                roots.gaps.push(Gap::PlanOfOtherFiles { plan: name.clone(), directory: root.config.input.clone() });
                *root = saved;
            }
            Some(_) => {}
        }
    }
    Ok(roots)
}

fn files(variables: &[Variable]) -> impl Iterator<Item = (&String, &Vec<u8>)> {
    variables
        .iter()
        .filter_map(|variable| if let Variable::File { path, bytes } = variable { Some((path, bytes)) } else { None })
}

/// That is the one which declares most of what the other inputs name.
fn put_first_the_likeliest(roots: &mut [Root], inputs: &Inputs) {
    if roots.len() > 1 {
        let addresses = addresses(inputs);
        let declared = |root: &Root| addresses.iter().filter(|address| root.config.item_at(address).is_some()).count();
        let best = roots.iter().rev().position_max_by_key(declared).map_or(0, |from_end| roots.len() - 1 - from_end);
        roots[..=best].rotate_right(1);
    }
}

pub fn addresses(inputs: &Inputs) -> Vec<Address> {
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
