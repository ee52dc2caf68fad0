//! Loads the root modules of one revision, with their variables.

use super::roots::Root;
use crate::folder::{Folder, join_paths};
use crate::model::config::Config;
use crate::read::config::{Modules, is_configuration_file};
use crate::read::release::Detected;
use crate::terragrunt::{self, Place, Unit};
use crate::{Error, Release, Variable, evaluate};

/// How much is read of the file that names the selected workspace.
const WORKSPACE_BYTES: u64 = 1024;

pub struct Loader<'a> {
    modules: Modules<'a>,
    variables: &'a [Variable],
    release: Option<Release>,
}

impl<'a> Loader<'a> {
    pub fn new(folders: impl Iterator<Item = &'a dyn Folder>, variables: &'a [Variable], detected: Detected) -> Self {
        Loader { modules: Modules::new(folders, evaluate::constant_text), variables, release: detected.named() }
    }

    /// As [`Modules::keeping_syntax`].
    pub fn keeping_syntax(self, keeps_syntax: bool) -> Self {
        Loader { modules: self.modules.keeping_syntax(keeps_syntax), ..self }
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
