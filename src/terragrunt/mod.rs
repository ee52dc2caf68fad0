//! Terragrunt's units: what each depends on, and the root module that it runs. Nothing is ever run or decrypted.
//!
//! Terragrunt's functions give absolute paths, so all paths here are absolute until they leave for a [`Unit`].

mod dependencies;
mod files;
mod functions;
mod scope;
mod source;
mod stack;
mod unit;

use std::collections::{BTreeMap, BTreeSet};

pub use dependencies::{Declaration, Dependency};
pub use files::Place;
pub use unit::{Module, Unit};

use crate::error::Error;
use crate::limits;
use crate::read::config::{STACK_FILE, UNIT_FILES};
use files::{Cache, Files};

/// Where a stack generates its units.
const GENERATED: &str = ".terragrunt-stack";

/// The units of the given directories, and all that they depend on.
#[derive(Default)]
pub struct Tree {
    /// By directory.
    pub units: BTreeMap<String, Unit>,
    /// The given directories that Terragrunt's files account for, by index. The others are plain root modules.
    pub taken: BTreeSet<usize>,
    /// With the index of the given directory that led there.
    pub unreadable: Vec<(usize, Error)>,
}

/// A directory to read, and the index of the given one through which it is read.
type Wanted = (String, usize);

impl Tree {
    pub fn read(places: &[Place]) -> Tree {
        let (mut tree, cache) = (Tree::default(), Cache::default());
        let files = |place: usize| Files { place: &places[place], cache: &cache, copies: &[] };
        let mut level: Vec<Wanted> = places.iter().map(|place| place.directory.clone()).zip(0..).collect();
        let mut seen: BTreeSet<String> = level.iter().map(|(directory, _)| directory.clone()).collect();
        let mut is_given = true;
        while let Some(&(_, first)) = level.first() {
            let read = |(directory, place): &Wanted| units_in(files(*place), *place, directory, is_given);
            let found = crate::parallel::map(level.iter().collect(), read);
            let mut next = Vec::new();
            for (found, &(_, place)) in found.into_iter().zip(&level) {
                let Some(found) = found else { continue };
                tree.taken.extend(is_given.then_some(place));
                for unit in found.map_err(|error| tree.unreadable.push((place, error))).unwrap_or_default() {
                    let targets = unit.dependencies.iter().filter_map(|dependency| dependency.target.as_deref());
                    let stacks = targets.clone().filter_map(|target| Some(target.split_once(GENERATED)?.0));
                    let wanted = stacks.map(|stack| stack.trim_end_matches('/')).chain(targets).map(str::to_owned);
                    next.extend(wanted.filter(|directory| seen.insert(directory.clone())).map(|it| (it, place)));
                    tree.add(unit);
                }
            }
            if tree.units.len() > limits::UNITS {
                let limit = format!("{} Terragrunt units", limits::UNITS);
                let error = Error::Limit { input: places[first].name.to_owned(), limit };
                return Tree { unreadable: vec![(first, error)], taken: tree.taken, ..Tree::default() };
            }
            (level, is_given) = (next, false);
        }
        tree.drop_templates(places);
        // Nothing was checked, which must not pass for an all-clear.
        if places.len() == 1 && tree.units.is_empty() && tree.unreadable.is_empty() {
            tree.taken.clear();
        }
        tree
    }

    /// A stack's word stands over what it generated earlier.
    fn add(&mut self, unit: Unit) {
        let known = self.units.get(&unit.directory);
        if known.is_none_or(|known| unit.is_generated && !known.is_generated && unit.is_given) {
            self.units.insert(unit.directory.clone(), unit);
        }
    }

    /// A file that others include, or that a stack copies, has paths that make sense only from their places.
    fn drop_templates(&mut self, places: &[Place]) {
        let templates: BTreeSet<String> = self.units.values().flat_map(|unit| unit.templates.clone()).collect();
        self.units.retain(|directory, unit| {
            !templates.contains(if unit.is_generated { &places[unit.place].directory } else { directory })
        });
    }
}

/// The unit as it is in another folder of its place, such as that of an earlier revision.
pub fn same_unit(unit: &Unit, place: &Place) -> Result<Option<Unit>, Error> {
    let files = Files { place, cache: &Cache::default(), copies: &[] };
    let units = units_in(files, unit.place, &place.directory, true).transpose()?;
    Ok(units.into_iter().flatten().find(|other| other.directory == unit.directory))
}

/// `None` unless the directory is a unit or a stack.
fn units_in(files: Files, place: usize, directory: &str, is_given: bool) -> Option<Result<Vec<Unit>, Error>> {
    let names = files.list(directory);
    let units = if names.iter().any(|name| name == STACK_FILE) {
        stack::units(files, directory)
    } else {
        names.iter().find(|name| UNIT_FILES.contains(&name.as_str()))?;
        unit::read(files, directory, None).map(|unit| vec![unit])
    };
    Some(units.map(|units| units.into_iter().map(|unit| Unit { place, is_given, ..unit }).collect()))
}
