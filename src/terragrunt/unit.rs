//! One unit, with its included files merged.

use std::sync::Arc;

use itertools::Itertools;

use super::dependencies::{self, Dependency};
use super::files::{Files, Place, parent, parents};
use super::scope::{Reading, Scope};
use super::source;
use crate::error::Error;
use crate::evaluate::Value;
use crate::folder::join_paths;
use crate::model::config::Config;
use crate::model::variables::Variable;
use crate::read::config::{Layout, UNIT_FILES};

pub struct Unit {
    pub directory: String,
    /// As the user would write it.
    pub name: String,
    /// The index of the given directory through which it was read.
    pub place: usize,
    /// It was given, or is in a stack that was. Otherwise another unit depends on it.
    pub is_given: bool,
    pub dependencies: Vec<Dependency>,
    pub module: Module,
    /// Its `inputs` and variable files, weakest first.
    pub(super) variables: Vec<Variable>,
    /// It may set other variables too.
    pub(super) has_unknown_inputs: bool,
    /// The other files that it is read from.
    pub(super) reads: Vec<String>,
    /// The directories whose unit or stack file it is made from, and which therefore run nothing themselves.
    pub(super) templates: Vec<String>,
    /// A stack makes it.
    pub(super) is_generated: bool,
}

/// The root module that a unit runs.
pub enum Module {
    /// The paths are from the given directory.
    At(Layout),
    /// Its source is not known, or has not been downloaded.
    Unseen,
    /// It only holds settings for other units.
    None,
}

impl Unit {
    pub fn layout(&self) -> Option<&Layout> {
        if let Module::At(layout) = &self.module { Some(layout) } else { None }
    }

    /// Those that it is read from, as paths from the given directory.
    pub fn directories(&self, place: &Place) -> Vec<String> {
        let directories = self.reads.iter().map(|path| parent(path)).chain(self.templates.iter().map(String::as_str));
        directories.map(|directory| place.relative(directory)).collect()
    }

    pub fn set_variables(&self, config: &mut Config) {
        let declared = config.module(0).filter(|_| self.has_unknown_inputs).into_iter().flat_map(|root| &root.items);
        let names = declared.filter_map(|item| item.name.strip_prefix("var."));
        let unknown = names.map(|name| Variable::Unknown { name: name.to_owned() }).collect_vec();
        config.variable_files.extend(unknown.into_iter().chain(self.variables.iter().cloned()));
    }

    pub(super) fn empty(files: Files, directory: &str) -> Unit {
        Unit {
            directory: directory.to_owned(),
            name: files.place.shown(directory),
            place: 0,
            is_given: false,
            dependencies: Vec::new(),
            module: Module::None,
            variables: Vec::new(),
            has_unknown_inputs: false,
            reads: Vec::new(),
            templates: Vec::new(),
            is_generated: false,
        }
    }
}

pub fn read(files: Files, directory: &str, values: Option<Value>) -> Result<Unit, Error> {
    let names = files.list(directory);
    let name = UNIT_FILES.iter().find(|name| names.iter().any(|other| other == *name)).unwrap_or(&UNIT_FILES[0]);
    let reading = Reading::new(files, directory, values);
    let scope = Scope::new(&reading, files.parsed(&join_paths(directory, name))?, directory)?;
    let (variables, has_unknown_inputs) = variables(&scope);
    let (dependencies, module) = (dependencies::of(&scope), source::module(&scope));
    if reading.lacks_values.get() {
        return Ok(Unit::empty(files, directory));
    }
    scope.check_locals()?;
    let included = scope.includes.iter().filter_map(|include| Some(include.scope.as_ref()?.file.path.clone()));
    let reads = included.chain(reading.read.take().keys().map(|path| files.stored(path))).sorted().collect_vec();
    let is_read = |above: &&str| {
        UNIT_FILES.iter().any(|name| reads.contains(&join_paths(above, name))) && !source::holds_module(files, above)
    };
    let templates = parents(directory).filter(is_read).map(str::to_owned).collect();
    let empty = Unit::empty(files, directory);
    Ok(Unit { dependencies, module, variables, has_unknown_inputs, reads, templates, ..empty })
}

/// Terragrunt hands `inputs` over in the environment. The flag says that there may be more.
fn variables(unit: &Scope) -> (Vec<Variable>, bool) {
    let (inputs, files) = (unit.inputs(), unit.reading.files);
    let variable = |(name, value): (&Arc<str>, &Value)| {
        let encoded = || Some(value.to_json()?.to_string().replace("${", "$${"));
        match value.as_text().map(str::to_owned).or_else(encoded) {
            Some(value) => Variable::Environment { name: name.to_string(), value },
            None => Variable::Unknown { name: name.to_string() },
        }
    };
    let mut variables =
        inputs.entries().into_iter().flatten().filter(|(_, it)| !it.is_null()).map(variable).collect_vec();
    for (scope, terraform) in unit.blocks("terraform") {
        for extra in terraform.body.blocks_of("extra_arguments") {
            let [arguments, required, optional] = ["arguments", "required_var_files", "optional_var_files"]
                .map(|name| scope.argument(&extra.body, name).unwrap_or_else(|| Value::list::<Value>([])));
            let is_plain = arguments.is_known() && !arguments.words().iter().any(|word| word.starts_with("-var"));
            if !is_plain || !required.is_known() || !optional.is_known() {
                return (Vec::new(), true);
            }
            for path in [required.words(), optional.words()].concat().iter().map(|it| join_paths(unit.directory, it)) {
                let file = |text: Arc<str>| Variable::File {
                    path: files.place.relative(&path),
                    bytes: text.as_bytes().into(),
                };
                variables.extend(files.text(&path).ok().map(file));
                unit.reading.read.borrow_mut().entry(path).or_default();
            }
        }
    }
    (variables, inputs.entries().is_none())
}
