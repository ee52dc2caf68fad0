//! `tfknot why`.

use tfknot::report::Detail;
use tfknot::{Options, render};

use crate::arguments::Why;
use crate::exclude::Excluded;
use crate::failure::{Failure, Result};
use crate::sources::Sources;
use crate::{bundle, check, output, presentation, terminal};

/// Returns the exit status: 1 if the first address does not wait for the second.
pub fn why(Why { address, awaited, format, output, common }: &Why) -> Result<i32> {
    let format = match (format, output) {
        (None, Some(path)) => output::format_by_extension(path)?,
        _ => format.unwrap_or_default(),
    };
    let sources = Sources::new(&[".".into()], true, false, &Excluded::default())?;
    output.iter().try_for_each(|path| output::ensure_replaceable(path, &sources))?;
    let (inputs, _) = sources.read()?;
    let options = Options { why: Some((address.clone(), awaited.clone())), ..common.options() };
    let mut report = tfknot::analyze(&inputs, &options)?;
    let Some(Detail::Dependency(answer)) = report.findings.first().map(|finding| &finding.detail) else {
        let causes = report.gaps.iter().take(1).map(|gap| format!("{}\n{}", gap.summary, gap.remedy));
        return Err(Failure(causes.collect()));
    };
    let does_not_wait = awaited.is_some() && answer.chains.is_empty();
    let style = presentation::prepare(&mut report, &sources, common);
    let text = render(&report, format, &check::for_destination(&style, common.color, output.is_some()));
    output.as_ref().map_or_else(|| terminal::print(&text), |path| output::write(path, &text))?;
    common.out_dir.iter().try_for_each(|directory| bundle::write(directory, &report, &style))?;
    Ok(does_not_wait.into())
}
