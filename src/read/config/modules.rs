//! What the root modules of one tree share: the modules that they call, each parsed once.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::manifest::Installed;
use super::module::Dialect;
use super::version_files::VersionFiles;
use super::{calls, files, module};
use crate::error::Error;
use crate::folder::{Folder, join_paths};
use crate::model::config::{Call, Config, Module};
use crate::model::syntax::Expr;
use crate::model::variables::Variable;
use crate::source::SourceFile;
use crate::terraform::release::Release;

/// The text of an expression in a call's module, if that is known before any module is installed.
pub type Constant = fn(&Config, u32, &Expr) -> Option<String>;

/// By a directory's identity, with one module for each path by which root modules reach it.
type Parsed = FxHashMap<(String, Dialect), Vec<Arc<Module>>>;

/// Where a root module is, if not in its folder itself, as with a Terragrunt unit.
#[derive(Default)]
pub struct Layout {
    pub directory: String,
    pub downloaded: bool,
    /// A directory whose files are copied over the module's.
    pub beside: Option<String>,
    /// Where `init` runs.
    pub working: String,
}

/// Loads root modules. A folder with no identity of its own shares nothing with the others.
pub struct Modules<'a> {
    roots: Vec<&'a dyn Folder>,
    pub(super) constant: Constant,
    keeps_syntax: bool,
    parsed: Mutex<Parsed>,
    installed: OnceLock<Installed>,
    version_files: VersionFiles,
}

impl<'a> Modules<'a> {
    /// A module that one of `roots` has installed stands in where another has not.
    pub fn new(roots: impl IntoIterator<Item = &'a dyn Folder>, constant: Constant) -> Modules<'a> {
        let (parsed, installed, version_files) = Default::default();
        Modules { roots: roots.into_iter().collect(), constant, keeps_syntax: false, parsed, installed, version_files }
    }

    /// For configurations that will be evaluated in full, so that no block is parsed twice.
    pub fn keeping_syntax(self, keeps_syntax: bool) -> Modules<'a> {
        Modules { keeps_syntax, ..self }
    }

    /// Loads what `release` would load, or else the release that the project asks for. Errors name files by `input`.
    pub fn load(&self, input: &str, folder: &dyn Folder, release: Option<Release>) -> Result<Config, Error> {
        self.load_laid_out(input, folder, release, &Layout::default())
    }

    pub fn load_laid_out(
        &self,
        input: &str,
        folder: &dyn Folder,
        release: Option<Release>,
        layout: &Layout,
    ) -> Result<Config, Error> {
        self.load_root(input, folder, release, layout).map_err(|error| error.within(input))
    }

    fn load_root(
        &self,
        input: &str,
        folder: &dyn Folder,
        release: Option<Release>,
        layout: &Layout,
    ) -> Result<Config, Error> {
        let list = |directory: &String| match files::list(folder, directory) {
            Ok(names) => Ok((directory.clone(), names)),
            Err(error) => Err(Error::Unreadable { input: directory.clone(), cause: error.to_string() }),
        };
        let mut listed: Vec<_> = layout.beside.iter().chain([&layout.directory]).map(list).try_collect()?;
        if let [(_, beside), (_, own)] = &mut listed[..] {
            own.retain(|name| beside.binary_search(name).is_err());
        }
        let identity = folder.identity("");
        let mut requirement = self.version_files.requirement(folder, &identity, &listed[0].1);
        let release = release.or_else(|| requirement.pinned());
        let dialect = Dialect { keeps_syntax: self.keeps_syntax, ..Dialect::of(release, requirement.tool) };
        let (mut sources, mut variable_files) = (Vec::new(), Vec::new());
        for (directory, names) in listed.iter().rev() {
            sources.extend(files::read_all(folder, directory, files::configuration(names, dialect))?);
            variable_files.extend(files::read_all(folder, directory, files::variables(names))?);
        }
        if sources.is_empty() {
            return Err(Error::Unrecognised { input: input.into(), cause: "the directory holds no .tf files".into() });
        }
        let mut root = module::parse(&layout.directory, layout.downloaded, sources, dialect)?;
        // Terraform refuses to run unless `required_version` holds, so that has the last word on versions.
        let of_files = requirement.clone();
        requirement.constraints.clear();
        [&root.requirement, &of_files].into_iter().for_each(|other| requirement.narrow(other));
        root.requirement = requirement;
        let calls = vec![Call { path: String::new(), caller: None, module: Some(Arc::new(root)) }];
        let setting = |file: SourceFile| Variable::File { bytes: file.text.as_bytes().to_vec(), path: file.path };
        let variable_files = variable_files.into_iter().map(setting).collect();
        let config = Config { input: input.into(), calls, variable_files, release };
        calls::follow(self, folder, identity, dialect, config, &layout.working)
    }

    fn parsed(&self) -> MutexGuard<'_, Parsed> {
        self.parsed.lock().expect("nothing panics while it holds the lock")
    }

    /// The module that another root has parsed, with its paths from this one.
    pub(super) fn shared(&self, key: &(String, Dialect), directory: &str, downloaded: bool) -> Option<Arc<Module>> {
        let mut parsed = self.parsed();
        let by_path = parsed.get_mut(key)?;
        if let Some(same) = by_path.iter().find(|it| it.directory == directory && it.downloaded == downloaded) {
            return Some(same.clone());
        }
        let mut moved = Module { directory: directory.to_owned(), downloaded, ..Module::clone(&by_path[0]) };
        for file in &mut moved.files {
            file.path = join_paths(directory, file.path.rsplit('/').next()?);
        }
        by_path.push(Arc::new(moved));
        by_path.last().cloned()
    }

    /// No thread waits for another's parse, so two may do the same one at the start.
    pub(super) fn share(&self, key: (String, Dialect), module: &Arc<Module>) {
        self.parsed().entry(key).or_insert_with(|| vec![module.clone()]);
    }

    pub(super) fn installed(&self) -> &Installed {
        self.installed.get_or_init(|| Installed::in_all(&self.roots))
    }
}
