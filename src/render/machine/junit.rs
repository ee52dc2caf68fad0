//! JUnit XML: a failed test for each finding, and a skipped one for each gap.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::alert::{self, Alert};
use crate::render::inert::inert;
use crate::render::{Style, human};
use crate::report::Report;
use crate::words::frame;

pub fn junit(report: &Report, style: &Style) -> String {
    let outline = alert::outline(report, style);
    let mut cases: Vec<_> = alert::alerts(&outline).map(|alert| case(&alert, style.whole)).collect();
    let warnings = outline.warnings_told();
    let failures = cases.len() - warnings;
    cases.extend(
        outline.all_clear().map(|verdict| format!("<testcase classname=\"tfknot\" name=\"{}\"/>", attribute(&verdict))),
    );
    let gaps = outline.gaps();
    cases.extend((1..).zip(&gaps).map(|(number, gap)| {
        let skipped = format!("<skipped>{}</skipped>", encode_text(gap));
        format!("<testcase classname=\"tfknot\" name=\"{}\">{skipped}</testcase>", frame::open_question(number))
    }));
    let (tests, skipped) = (cases.len(), gaps.len() + warnings);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"tfknot\" tests=\"{tests}\" \
         failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\">\n    {}\n  </testsuite>\n</testsuites>\n",
        cases.join("\n    ")
    )
}

fn attribute(text: &str) -> String {
    encode_double_quoted_attribute(&inert(text)).into_owned()
}

/// All the text is inert, which keeps out the characters that XML forbids.
fn case(alert: &Alert, whole: bool) -> String {
    let finding = alert.section.finding;
    let (code, title) = (finding.code.name(), attribute(&alert.section.title()));
    let file = alert.anchor.as_ref().map(|anchor| format!(" file=\"{}\"", attribute(&anchor.path))).unwrap_or_default();
    // GitLab keeps only the first of the tests that share a name.
    let name = format!("{title} [{}]", &alert.fingerprint[..8]);
    let text = human::plain_section(&alert.section, whole);
    // A warning does not fail a run.
    let result = if alert.section.is_warning { "skipped" } else { "failure" };
    format!(
        "<testcase classname=\"tfknot.{code}\" name=\"{name}\"{file}>\n      <{result} type=\"{code}\" \
         message=\"{title}\">{}</{result}>\n    </testcase>",
        encode_text(&text)
    )
}
