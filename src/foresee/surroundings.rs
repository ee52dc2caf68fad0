//! What a configuration takes from around it: files, variable files that were not given, and the workspace.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::Revision;
use crate::evaluate::{Origin, Value};
use crate::folder::{Folder, join_paths};
use crate::limits;
use crate::model::variables::Variable;
use crate::read::config::syntax;
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

/// Where teams keep a variable file for each environment.
const VARIABLE_DIRECTORIES: [&str; 9] =
    ["", "env", "envs", "environments", "vars", "tfvars", "variables", "config", "workspaces"];

pub struct Surroundings<'a> {
    revision: Revision<'a>,
    /// Given for the later of two revisions.
    earlier: Option<&'a dyn Folder>,
    pub release: Release,
    /// For each variable that something else may set, what that says.
    rivals: FxHashMap<String, Vec<String>>,
}

impl<'a> Surroundings<'a> {
    pub fn new(revision: Revision<'a>, release: Release, earlier: Option<&'a dyn Folder>) -> Surroundings<'a> {
        let mut rivals = revision.folder.map(|folder| unused_settings(revision, folder)).unwrap_or_default();
        if has_other_workspaces(revision) {
            rivals.insert("terraform.workspace".into(), Vec::new());
        }
        Surroundings { revision, earlier, release, rivals }
    }

    /// A default is the value only while nothing in sight could override it.
    pub fn default(&self, name: &str, value: Value) -> Value {
        match self.rivals.get(name) {
            Some(rivals) => Value::unknown((name, value.fingerprint(), rivals)).with_origin(Origin::Unset(name.into())),
            None => value,
        }
    }

    pub fn has_precise_try(&self) -> bool {
        self.release.has(Switch::PreciseTry)
    }

    /// The functions that read files, and those whose result is new in each run.
    pub fn function(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        if matches!(name, "timestamp" | "uuid" | "bcrypt") {
            return Some(Value::unknown(name).after_apply());
        }
        // A plan knows it, and a part of it such as the year may well stay the same.
        if name == "plantimestamp" {
            return Some(Value::unknown((name, self.earlier.is_some())));
        }
        if !name.starts_with("file") && name != "templatefile" {
            return None;
        }
        let Some((bytes, is_data)) = arguments.first()?.as_text().and_then(|path| self.read(path)) else {
            let modules = self.revision.config.calls.iter().filter_map(|call| call.module.as_ref());
            let mut directories = modules.filter(|module| !module.downloaded).map(|module| &module.directory).unique();
            let may_differ = self.earlier.is_some_and(|earlier| directories.any(|it| earlier.has_other_data(it)));
            return Some(Value::computed((name, may_differ), arguments));
        };
        let mut value = match str::from_utf8(&bytes) {
            Ok(text) if is_data && name == "file" => Value::from(text),
            // A checkout may have other line ends than the revision has.
            _ => Value::computed((name, bytes.iter().filter(|&&byte| byte != b'\r').collect_vec()), &arguments[1..]),
        };
        value.marks.supplied = true;
        Some(value)
    }

    /// Also tells whether it is JSON inside the root module. Other files must not reach a report as instance keys.
    fn read(&self, path: &str) -> Option<(Vec<u8>, bool)> {
        let (folder, path) = (self.revision.folder?, join_paths("", path));
        let is_in_sight = !path.starts_with(['/', '~']) && !path.contains(':');
        let bytes = is_in_sight.then(|| folder.read(&path, limits::VALUE_SIZE as u64).ok())??;
        let is_inside = !path.starts_with('.') && folder.identity(&path).starts_with(&folder.identity(""));
        (bytes.len() < limits::VALUE_SIZE).then_some((bytes, is_inside && path.ends_with(".json")))
    }
}

/// What the variable files say that Terraform loads only when asked to, unless the user has picked one.
fn unused_settings(revision: Revision, folder: &dyn Folder) -> FxHashMap<String, Vec<String>> {
    let is_automatic = |path: &str| {
        let name = path.trim_end_matches(".json");
        !name.contains('/') && (name == "terraform.tfvars" || name.ends_with(".auto.tfvars"))
    };
    let mut given = revision.config.variable_files.iter();
    if given.any(|variable| matches!(variable, Variable::File { path, .. } if !is_automatic(path))) {
        return FxHashMap::default();
    }
    let paths = VARIABLE_DIRECTORIES.iter().flat_map(|directory| {
        folder.list(directory).unwrap_or_default().into_iter().sorted().map(|name| join_paths(directory, &name))
    });
    let mut settings = FxHashMap::<_, Vec<_>>::default();
    for path in paths.filter(|path| path.trim_end_matches(".json").ends_with(".tfvars") && !is_automatic(path)) {
        let file = syntax::variable_file(&path, &folder.read(&path, limits::CONFIG_FILE_BYTES).unwrap_or_default());
        for setting in syntax::variable_values(&file).unwrap_or_default() {
            let written = file.text[setting.value.span.range()].split_whitespace().collect();
            settings.entry(format!("var.{}", setting.name)).or_default().push(written);
        }
    }
    settings
}

/// A configuration that only asks whether the workspace is the default one is mostly run in it.
fn has_other_workspaces(revision: Revision) -> bool {
    static USE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:terraform|tofu)\.workspace( *[=!]= *"default")?"#).expect("the pattern is valid")
    });
    let modules = revision.config.calls.iter().filter_map(|call| call.module.as_ref()).unique_by(|it| &it.directory);
    let texts = modules.flat_map(|module| &module.files).map(|file| &file.text);
    let mut uses = texts.filter(|text| text.contains(".workspace")).flat_map(|text| USE.captures_iter(text));
    uses.any(|found| found.get(1).is_none())
}
