//! Gives a fix's commands the variables of the run that failed. Without them an apply plans something else.

use crate::folder::{join_paths, relative};
use crate::report::{Command, Finding, Piece, Text};
use crate::{Variable, words};

/// `root` is the directory in which the commands run.
pub fn add_variables(finding: &mut Finding, variables: &[Variable], root: &str) {
    let option = |variable: &Variable| match variable {
        Variable::File { path, .. } => Some(
            [Text::of(Piece::Keyword, "-var-file="), Text::of(Piece::Path, from(root, path))].into_iter().collect(),
        ),
        Variable::Argument { name, .. } => Some(words::fix::unshown_variable(name)),
        Variable::Environment { .. } | Variable::Unknown { .. } => None,
    };
    for fix in finding.fixes.iter_mut().chain(&mut finding.prevention) {
        let mut lacks_options = false;
        for command in fix.commands.iter_mut().filter(|command| evaluates(command)) {
            let length = command.len();
            command.splice(2..2, variables.iter().filter_map(option));
            lacks_options = command.len() == length;
        }
        fix.notes.extend(lacks_options.then(words::fix::own_variables));
    }
}

fn evaluates(command: &Command) -> bool {
    command.get(1).is_some_and(|verb| matches!(verb.as_str(), "apply" | "destroy" | "import" | "plan"))
}

/// Both are as the user gave them. Where the way between them cannot be told from that, the path stays as it is.
fn from(root: &str, path: &str) -> String {
    let [root, path] = [root, path].map(|it| join_paths("", it));
    let way = relative(&root, &path);
    let is_whole = path.starts_with('/') || path.contains(':');
    if !is_whole && join_paths(&root, &way) == path { way } else { path }
}
