//! The main job: explain the inputs.

use std::io;
use std::mem::ManuallyDrop;
use std::path::Path;

use clap::ColorChoice;
use tfknot::{Format, Options, Report, Style, render};

use crate::arguments::Check;
use crate::exclude::{Excluded, Patterns};
use crate::failure::{Failure, Result};
use crate::progress::Progress;
use crate::settings::Settings;
use crate::since::Since;
use crate::sources::Sources;
use crate::{bundle, disk, fixes, newest, output, presentation, terminal, unchecked, verify};

/// Returns the exit status.
pub fn check(mut arguments: Check) -> Result<i32> {
    let format = match (arguments.format, &arguments.output) {
        (None, Some(path)) if arguments.patch.is_none() => output::format_by_extension(path)?,
        (chosen, _) => chosen.unwrap_or_default(),
    };
    let out_dir = arguments.common.out_dir.clone();
    let discard = || bundle::discard(out_dir.as_deref());
    let (settings, sources) = gather(&mut arguments).inspect_err(|_| discard())?;
    if sources.is_empty() {
        discard();
        let nothing = Failure("nothing was checked, as every directory is excluded".to_owned());
        if arguments.strict {
            return Err(nothing);
        }
        terminal::note(nothing);
        return Ok(0);
    }
    // The process is about to end, which frees a large report faster than dropping it would.
    let mut report = ManuallyDrop::new(analyze(&arguments, &sources).inspect_err(|_| discard())?);
    if arguments.list_uninstalled {
        let lines: String = report.coverage.roots_lacking_modules.iter().map(|root| format!("{root}\n")).collect();
        return terminal::print(&lines).map(|()| 0);
    }
    let incomplete = unchecked::failure(&report, &settings, arguments.strict);
    let style = presentation::prepare(&mut report, &sources, &arguments.common);
    let shown = show(&report, format, &style, &arguments, &sources);
    out_dir.map_or(Ok(()), |directory| bundle::write(&directory, &report, &style)).and(shown)?;
    if let Some(rank) = arguments.write {
        fixes::write(&report, rank)?;
    }
    let fails = |kind| arguments.fail_on.is_empty() || arguments.fail_on.iter().any(|chosen| chosen == kind);
    let has_failed = report.findings.iter().any(|finding| fails(finding.detail.kind()));
    match incomplete {
        Some(failure) if !has_failed => return Err(failure),
        Some(failure) => terminal::error(failure),
        None if report.findings.is_empty() => terminal::note(&report.coverage.summary),
        None => {}
    }
    Ok(has_failed.into())
}

fn gather(arguments: &mut Check) -> Result<(Settings, Sources)> {
    let here = Path::new(".");
    let settings = Settings::above(arguments.inputs.iter().find(|input| input.is_dir()).map_or(here, |first| first))?;
    settings.add_to(arguments)?;
    let by_option = Patterns::new(&arguments.exclude, &disk::resolved(here));
    let by_option = by_option.map_err(|cause| Failure(format!("--exclude: {cause}")))?;
    let excluded = Excluded { by_option, by_settings: settings.exclude()? };
    let needs_directory = arguments.recursive || arguments.since.is_some();
    Ok((settings, Sources::new(&arguments.inputs, needs_directory, arguments.recursive, &excluded)?))
}

fn analyze(arguments: &Check, sources: &Sources) -> Result<Report> {
    if let Some(path) = &arguments.output {
        output::ensure_replaceable(path, sources)?;
    }
    if let Some((option, _)) = [("--verify", arguments.verify.is_some()), ("--write", arguments.write.is_some())]
        .into_iter()
        .find(|(_, is_given)| *is_given && sources.roots.is_empty())
    {
        return Err(Failure(format!("{option} needs the root module's directory among the inputs")));
    }
    let since = arguments.since.as_deref().map(|revision| Since::new(revision, sources)).transpose()?;
    let variables = &arguments.variables;
    let mut options =
        Options { roots_only: arguments.recursive, variables: variables.read()?, ..arguments.common.options() };
    let (mut inputs, progress) = sources.read()?;
    since.map(|since| since.add_to(&mut inputs, &mut options, sources)).transpose()?;
    let inputs = ManuallyDrop::new(inputs);
    progress.stage("looking for cycles, cuts and fixes");
    let mut report = newest::analyze(&inputs, &options)?;
    drop(progress);
    if let Some(binary) = &arguments.verify {
        let binary = binary.clone().unwrap_or(report.tool.program().into());
        let settings = verify::Settings { binary, release: options.release, variables: variables.as_options() };
        verify::verify(&mut report, settings, sources)?;
    } else if sources.files.is_empty() && !sources.standard_input && options.since.is_none() && !variables.0.is_empty()
    {
        terminal::warn("--var and --var-file were not used: values matter only with a state, an error or --since");
    }
    Ok(report)
}

fn show(report: &Report, format: Format, style: &Style, arguments: &Check, sources: &Sources) -> Result<()> {
    let Check { output, patch, .. } = arguments;
    // `--write` prints no source, unless a report is asked for as well.
    let is_wanted = arguments.write.is_none() || arguments.format.is_some() || output.is_some();
    let text = match patch {
        Some(rank) => fixes::patch(report, *rank, output.is_some())?,
        None if is_wanted => written(report, format, &for_destination(style, arguments.common.color, output.is_some())),
        None => String::new(),
    };
    output.as_ref().map_or_else(|| terminal::print(&text), |path| output::write(path, &text))?;
    // GitLab shows this format only in a merge request, so the job's log would say nothing.
    let is_logged = format == Format::Gitlab && output.is_some();
    if is_logged {
        terminal::eprint(&render(report, Format::Text, style));
    }
    let has_text = !(report.findings.is_empty() && report.warnings.is_empty());
    let shows_gaps = match format {
        _ if patch.is_some() || !is_wanted => false,
        Format::Json | Format::Html | Format::Markdown => true,
        _ => has_text && (format == Format::Text || is_logged),
    };
    if !shows_gaps && (report.findings.is_empty() || !report.coverage.unreadable_roots.is_empty()) {
        unchecked::warn_of_gaps(report, style.whole);
    }
    if !report.findings.is_empty() && sources.roots.is_empty() && matches!(format, Format::Sarif | Format::Gitlab) {
        terminal::warn("a finding is shown only on a committed file: add the root module's directory to the inputs");
    }
    Ok(())
}

pub fn for_destination(style: &Style, choice: ColorChoice, is_file: bool) -> Style {
    if is_file {
        return Style { colour: choice == ColorChoice::Always, ..style.clone() };
    }
    let width = terminal_size::terminal_size_of(io::stdout()).map(terminal::columns);
    Style { colour: terminal::wants_colour(choice, &io::stdout()), width, ..style.clone() }
}

fn written(report: &Report, format: Format, style: &Style) -> String {
    let progress = Progress::start();
    progress.stage("writing the report");
    render(report, format, style)
}
