//! Explaining a command that failed. It all goes to standard error: standard output is the command's.

use std::env;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use tfknot::report::Detail;
use tfknot::{Format, Inputs, Report, Style, render};

use super::invocation::Invocation;
use super::{log, relay};
use crate::arguments::Run;
use crate::disk::Disk;
use crate::failure::{At, Result};
use crate::progress::Progress;
use crate::sources::{self, Sources};
use crate::{bundle, disk, newest, presentation, terminal};

pub fn explain(arguments: &Run, invocation: &Invocation, records: &Path) -> Result<()> {
    let directory = &invocation.directory;
    let plain = || Vec::from_iter(disk::first_configuration_file(directory).map(|_| directory.clone()));
    let roots = sources::units_below(directory, &|_| false).unwrap_or_else(plain);
    let files = arguments.saved_plan.iter().cloned().chain(invocation.local_state()).collect();
    let sources = Sources { files, roots: roots.into_iter().map(Disk::new).collect(), ..Sources::default() };
    let Some(mut report) = analyze(arguments, invocation, records, &sources) else {
        terminal::note("this failure is not something tfknot explains");
        return Ok(());
    };
    let style = presentation::prepare(&mut report, &sources, &arguments.common);
    let colour = terminal::wants_colour(arguments.common.color, &io::stderr());
    let width = terminal_size::terminal_size_of(io::stderr()).map(terminal::columns);
    terminal::eprint(&format!("\n{}", render(&report, Format::Text, &Style { colour, width, ..style.clone() })));
    if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
        tell_github(&report, &style).unwrap_or_else(terminal::warn);
    }
    arguments.common.out_dir.as_ref().map_or(Ok(()), |directory| bundle::write(directory, &report, &style))
}

/// What the command printed and logged says whether the failure is one to explain. Files only add to that, so a
/// plan that was refused as stale, or a mistake that the command never got to, is not given as the cause.
fn analyze(arguments: &Run, invocation: &Invocation, records: &Path, sources: &Sources) -> Option<Report> {
    let (mut inputs, mut options, progress) = (Inputs::default(), arguments.common.options(), Progress::start());
    let names = [(log::FILE, "the log"), (relay::STDOUT, "the output"), (relay::STDERR, "the error output")];
    for (file, name) in names {
        // Most of these hold nothing of interest, which is no error here.
        File::open(records.join(file)).map(|file| inputs.add(name, progress.reading(name, file))).ok();
    }
    progress.stage("explaining the failure");
    let from_output = tfknot::analyze(&inputs, &options).ok().filter(explains_a_failure);
    if from_output.is_none() && !inputs.tells_of_unit_cycle() {
        return None;
    }
    let mut failures: Vec<_> =
        sources.files.iter().filter_map(|file| sources::add_file(&mut inputs, file, &progress).err()).collect();
    options.variables = invocation.variables.read().map_err(|failure| failures.push(failure)).unwrap_or_default();
    for root in &sources.roots {
        inputs.add_configuration(&root.name(), root.clone());
    }
    progress.stage("explaining the failure");
    let from_everything = newest::analyze(&inputs, &options).map_err(|failure| failures.push(failure));
    drop(progress);
    failures.into_iter().for_each(terminal::warn);
    from_everything.ok().filter(explains_a_failure).or(from_output)
}

/// A replacement in the plan is never why a command failed.
fn explains_a_failure(report: &Report) -> bool {
    report.findings.iter().any(|finding| !matches!(finding.detail, Detail::Replacement(_)))
}

fn tell_github(report: &Report, style: &Style) -> Result<()> {
    terminal::eprint(&render(report, Format::Github, style));
    let Some(summary) = env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let markdown = format!("\n{}", render(report, Format::Markdown, style));
    let file = OpenOptions::new().create(true).append(true).open(&summary);
    file.and_then(|mut file| file.write_all(markdown.as_bytes())).at(Path::new(&summary))
}
