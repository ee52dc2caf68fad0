//! GitHub Actions annotations.

use itertools::Itertools;

use super::alert::{self, Alert, Anchor};
use crate::render::Style;
use crate::render::inert::{clip, inert};
use crate::report::{Report, Text};
use crate::words::frame;

/// A step shows this many of each level.
const SHOWN: usize = 10;
/// The runner cuts a message at 4,096 characters.
const MESSAGE_BYTES: usize = 4_000;
const TITLE_COLUMNS: usize = 250;

pub fn github(report: &Report, style: &Style) -> String {
    let outline = alert::outline(report, style);
    let gaps = outline.gaps();
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for alert in alert::alerts(&outline) {
        let (level, lines) = if alert.is_failure() { ("error", &mut errors) } else { ("warning", &mut warnings) };
        if lines.len() < SHOWN {
            lines.push(format!("::{level} {}::{}\n", properties(&alert), escape(&message(&alert, &gaps))));
        }
    }
    let left_out = outline.len() - errors.len() - warnings.len();
    let notice = frame::no_room(left_out).map(|text| format!("::notice title=tfknot::{text}\n"));
    errors.into_iter().chain(warnings).chain(notice).collect()
}

fn properties(alert: &Alert) -> String {
    let mut properties = Vec::new();
    if let Some(Anchor { path, line, columns }) = &alert.anchor {
        properties.extend([("file", inert(path).into_owned()), ("line", line.to_string())]);
        if let Some((first, end)) = *columns {
            properties.extend([("col", first.to_string()), ("endColumn", first.max(end - 1).to_string())]);
        }
    }
    properties.push(("title", clip(&alert.section.title(), TITLE_COLUMNS).into_owned()));
    let property =
        |(name, value): &(&str, String)| format!("{name}={}", escape(value).replace(':', "%3A").replace(',', "%2C"));
    properties.iter().map(property).join(",")
}

/// The headline comes again, as the job's log shows no titles. Paragraphs are kept whole, or left out.
fn message(alert: &Alert, gaps: &[Text]) -> String {
    let mut message = clip(&alert.section.title(), MESSAGE_BYTES / 8).into_owned();
    let (paragraphs, steps) = (alert.paragraphs(), alert.steps());
    for paragraph in paragraphs.iter().map(Text::as_str).chain(steps.as_deref()).chain(gaps.iter().map(Text::as_str)) {
        if message.len() + paragraph.len() > MESSAGE_BYTES {
            return format!("{message}\n\n{}", frame::NO_ROOM_IN_MESSAGE);
        }
        message = format!("{message}\n\n{paragraph}");
    }
    message
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
