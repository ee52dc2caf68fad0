//! What the lock file and the files of version managers say of the release.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::files;
use crate::folder::{Folder, join_paths};
use crate::terraform::constraint::{self, Constraint};
use crate::terraform::release::Tool;
use crate::terraform::requirement::Requirement;

const LOCK_FILE: &str = ".terraform.lock.hcl";

/// Each file, and the program that it is for unless its lines name one.
const VERSION_FILES: [(&str, Option<Tool>); 5] = [
    (".terraform-version", Some(Tool::Terraform)),
    (".opentofu-version", Some(Tool::OpenTofu)),
    ("mise.toml", None),
    (".mise.toml", None),
    (".tool-versions", None),
];

/// The version files of each directory above a root module, by its identity.
#[derive(Default)]
pub struct VersionFiles(Mutex<FxHashMap<String, InDirectory>>);

#[derive(Clone)]
struct InDirectory {
    requirements: Vec<Requirement>,
    is_top_of_repository: bool,
}

impl VersionFiles {
    /// For a root module that holds the files `names`. The lock file has the first word, then the nearest file.
    pub fn requirement(&self, folder: &dyn Folder, identity: &str, names: &[String]) -> Requirement {
        let holds = |name: &str| names.iter().any(|held| held == name);
        let lock = holds(LOCK_FILE).then(|| files::read(folder, LOCK_FILE.into()).ok()).flatten();
        let mut found = in_directory(folder, "", holds);
        let (mut directory, mut identity) = (String::new(), identity);
        while !found.is_top_of_repository
            && let Some((parent, _)) = identity.rsplit_once(['/', '\\'])
        {
            (directory, identity) = (join_paths(&directory, ".."), parent);
            let mut known = self.0.lock().expect("reading a version file does not panic");
            let above = known.entry(parent.to_owned()).or_insert_with(|| in_directory(folder, &directory, |_| true));
            found.requirements.extend_from_slice(&above.requirements);
            found.is_top_of_repository = above.is_top_of_repository;
        }
        let tool = lock.map(|lock| Tool::that_wrote(&lock.text));
        let tool = tool.or_else(|| names.iter().any(|name| files::is_tofu_file(name)).then_some(Tool::OpenTofu));
        let nearest = found.requirements.into_iter().find(|it| tool.is_none() || it.tool == tool);
        nearest.unwrap_or(Requirement { tool, constraints: Vec::new() })
    }
}

fn in_directory(folder: &dyn Folder, directory: &str, may_hold: impl Fn(&str) -> bool) -> InDirectory {
    let mut requirements = Vec::new();
    for (name, tool) in VERSION_FILES.into_iter().filter(|(name, _)| may_hold(name)) {
        let Ok(file) = files::read(folder, join_paths(directory, name)) else { continue };
        requirements.extend(file.text.lines().filter_map(|line| of_line(line, tool)));
    }
    let exists = |name| folder.read(&join_paths(directory, name), 0).is_ok();
    InDirectory { requirements, is_top_of_repository: exists(".git/HEAD") || may_hold(".git") && exists(".git") }
}

/// `1.5.7` or `latest` alone, or after the program's name: `terraform 1.5.7`, `opentofu = { version = "1.9" }`.
fn of_line(line: &str, tool: Option<Tool>) -> Option<Requirement> {
    let line = line.trim_start_matches('\u{feff}').split('#').next()?;
    let mut words = line.split([' ', '\t', '=', '"', '\'', '{', '}', '[', ']', ',']).filter(|word| !word.is_empty());
    let tool = match tool {
        Some(tool) => tool,
        None => match words.next()?.rsplit([':', '/']).next()? {
            "terraform" => Tool::Terraform,
            "opentofu" => Tool::OpenTofu,
            _ => return None,
        },
    };
    let version = words.find(|&word| word != "version")?;
    let constraints = Vec::from_iter(constraint::numbers(version).map(Constraint::series));
    let is_version = !constraints.is_empty() || version.starts_with("latest") || version == "min-required";
    is_version.then_some(Requirement { tool: Some(tool), constraints })
}
