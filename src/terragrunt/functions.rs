//! Terragrunt's functions, and those that read files. What depends on the run, such as `get_env`, `run_cmd` or
//! `sops_decrypt_file`, is not here, and so is unknown.

use super::files::{or_here, parent, parents};
use super::scope::Scope;
use crate::evaluate::Value;
use crate::folder::{join_paths, relative};

pub fn call(scope: &Scope, name: &str, arguments: &[Value]) -> Option<Value> {
    let (files, directory) = (scope.reading.files, scope.directory);
    let first = || arguments.first()?.as_text();
    let beside_file = || Some(join_paths(parent(&scope.file.path), first()?));
    let repository =
        || parents(&format!("{directory}/.")).find(|it| files.exists(&join_paths(it, ".git"))).map(String::from);
    let way = |from: &str, to: &str| or_here(relative(from, to));
    let text = match name {
        "get_terragrunt_dir" => directory.to_owned(),
        "get_original_terragrunt_dir" => scope.reading.directory.to_owned(),
        "get_parent_terragrunt_dir" => included_directory(scope, first())?.to_owned(),
        "path_relative_to_include" => way(included_directory(scope, first())?, directory),
        "path_relative_from_include" => way(directory, included_directory(scope, first())?),
        "get_repo_root" => repository()?,
        "get_path_from_repo_root" => way(&repository()?, directory),
        "get_path_to_repo_root" => way(directory, &repository()?),
        "find_in_parent_folders" => {
            let wanted = if arguments.is_empty() { "terragrunt.hcl" } else { first()? };
            let found = parents(directory).map(|above| join_paths(above, wanted)).find(|path| files.exists(path));
            return found.map(Value::from).or(arguments.get(1).cloned());
        }
        "read_terragrunt_config" => {
            let path = join_paths(directory, first()?);
            let path = if path.contains(".hcl") { path } else { join_paths(&path, "terragrunt.hcl") };
            return if files.exists(&path) { Some(scope.reading.config(&path)) } else { arguments.get(1).cloned() };
        }
        "mark_as_read" => first()?.to_owned(),
        "file" => {
            let path = beside_file()?;
            scope.reading.read.borrow_mut().entry(path.clone()).or_default();
            return Some(Value::from(&*files.text(&path).ok()?));
        }
        "fileexists" => return Some(files.exists(&beside_file()?).into()),
        "abspath" => first().filter(|path| path.starts_with('/')).map(|path| join_paths("", path))?,
        "dirname" => match first()?.rsplit_once('/') {
            Some((above, _)) => or_here(join_paths("", &format!("{above}/"))),
            None => ".".to_owned(),
        },
        _ => return None,
    };
    Some(text.into())
}

/// That of the included file which the path functions are about. With several, the argument names one.
fn included_directory<'s>(scope: &'s Scope, name: Option<&str>) -> Option<&'s str> {
    let include = match &scope.includes[..] {
        [] => return Some(if scope.is_included { parent(&scope.file.path) } else { scope.directory }),
        [only] => only,
        several => several.iter().find(|include| Some(include.name.as_str()) == name)?,
    };
    Some(parent(&include.scope.as_ref()?.file.path))
}
