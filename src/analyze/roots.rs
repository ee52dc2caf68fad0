//! Loads the root modules, and puts first the one that the other inputs are about.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::since::{self, Differences, Lines, Versions};
use super::units::Units;
use crate::findings::inputs::Gap;
use crate::folder::{Folder, join_paths};
use crate::model::config::{Call, Config};
use crate::read::config::{Modules, is_configuration_file, syntax};
use crate::read::release::Detected;
use crate::terraform::address::Address;
use crate::terragrunt::{self, Place, Unit};
use crate::{Error, Inputs, Options, Release, Variable, evaluate};

/// How many addresses are looked up to choose between root modules.
const MOST_ADDRESSES: usize = 200;
/// How much is read of the file that names the selected workspace.
const WORKSPACE_BYTES: u64 = 1024;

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
    let given = units.roots();
    let load = |&(place, unit): &(&Place, Option<&Unit>)| loader.load(place.name, place.folder, unit);
    let loaded: Vec<Result<Config, Error>> =
        if given.len() < 2 { given.iter().map(load).collect() } else { given.par_iter().map(load).collect() };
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
        match config {
            _ if skips_unchanged && earlier.is_some() && new_lines.is_none() => roots.unchanged += 1,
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

/// Loads the root modules of one revision.
pub struct Loader<'a> {
    modules: Modules<'a>,
    variables: &'a [Variable],
    release: Option<Release>,
}

impl<'a> Loader<'a> {
    pub fn new(folders: impl Iterator<Item = &'a dyn Folder>, variables: &'a [Variable], detected: Detected) -> Self {
        Loader { modules: Modules::new(folders, evaluate::constant_text), variables, release: detected.named() }
    }

    pub fn load(&self, name: &str, folder: &dyn Folder, unit: Option<&Unit>) -> Result<Config, Error> {
        let mut config = match unit.and_then(Unit::layout) {
            Some(layout) => self.modules.load_laid_out(name, folder, self.release, layout)?,
            None => self.modules.load(name, folder, self.release)?,
        };
        unit.inspect(|unit| unit.set_variables(&mut config));
        let selected = folder.read(&join_paths(&folder.data_directory(), "environment"), WORKSPACE_BYTES);
        config.variable_files.extend(selected.map(|name| Variable::Environment {
            name: "terraform.workspace".to_owned(),
            value: String::from_utf8_lossy(&name).trim().to_owned(),
        }));
        config.variable_files.extend_from_slice(self.variables);
        Ok(config)
    }

    /// The root module at the earlier revision. `None` where it is new.
    pub fn load_earlier(&self, root: &Root) -> Result<Option<Config>, Error> {
        let Some(folder) = root.earlier else { return Ok(None) };
        let unit = root.unit.map(|(unit, place)| terragrunt::same_unit(unit, &Place { folder, ..place.clone() }));
        let unit = unit.transpose()?.flatten().filter(|unit| unit.layout().is_some());
        let is_plain = || folder.list("").is_ok_and(|names| names.iter().any(|name| is_configuration_file(name)));
        (unit.is_some() || is_plain()).then(|| self.load(&root.config.input, folder, unit.as_ref())).transpose()
    }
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
