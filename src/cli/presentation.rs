//! What every command does between an analysis and its report.

use tfknot::{Report, Style};

use crate::arguments::Common;
use crate::sources::Sources;
use crate::{disk, repository};

/// Anonymises the report if that was asked for, and returns the style for a file, which has no colour.
pub fn prepare(report: &mut Report, sources: &Sources, arguments: &Common) -> Style {
    let mut style = Style { whole: arguments.whole, shell: arguments.shell, ..Style::default() };
    if arguments.anonymise {
        tfknot::render::anonymise(report);
    } else {
        let roots = sources.roots.iter();
        style.repository_paths =
            roots.filter_map(|root| Some((root.name(), repository::path_from_root(&root.path)?))).collect();
        let configuration = sources.roots.first().and_then(|root| disk::first_configuration_file(&root.path));
        style.fallback_path =
            configuration.iter().chain(&sources.files).find_map(|file| repository::path_from_root(file));
    }
    style
}
