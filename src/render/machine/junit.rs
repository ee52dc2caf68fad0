//! JUnit XML: a failed test for each finding, and a skipped one for each gap.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::alert::{self, Alert};
use crate::render::human::inert::inert;
use crate::render::{Style, human};
use crate::report::Report;

pub fn junit(report: &Report, style: &Style) -> String {
    let telling = alert::telling(report, style);
    let style = Style { colour: false, width: None, ..style.clone() };
    let mut cases: Vec<_> = alert::alerts(&telling).map(|alert| failure(&alert, report, &style)).collect();
    if cases.is_empty() {
        cases.push(format!("<testcase classname=\"tfknot\" name=\"{}\"/>", telling.all_clear()));
    }
    let gaps = telling.gaps();
    cases.extend((1..).zip(&gaps).map(|(number, gap)| {
        let skipped = format!("<skipped>{}</skipped>", encode_text(gap));
        format!("<testcase classname=\"tfknot\" name=\"Open question {number}\">{skipped}</testcase>")
    }));
    let (tests, failures, skipped) = (cases.len(), report.findings.len(), gaps.len());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"tfknot\" tests=\"{tests}\" \
         failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\">\n    {}\n  </testsuite>\n</testsuites>\n",
        cases.join("\n    ")
    )
}

/// All the text is inert, which keeps out the characters that XML forbids.
fn failure(alert: &Alert, report: &Report, style: &Style) -> String {
    let finding = alert.story.finding;
    let attribute = |text: &str| encode_double_quoted_attribute(&inert(text)).into_owned();
    let (code, title) = (finding.code.name(), attribute(&alert.title()));
    let file = alert.anchor.as_ref().map(|anchor| format!(" file=\"{}\"", attribute(&anchor.path))).unwrap_or_default();
    // GitLab keeps only the first of the tests that share a name.
    let name = format!("{title} [{}]", &alert.fingerprint[..8]);
    let text = human::text(
        &Report {
            warnings: Vec::new(),
            findings: vec![finding.clone()],
            gaps: Vec::new(),
            coverage: report.coverage.clone(),
            tool: report.tool,
        },
        style,
    );
    format!(
        "<testcase classname=\"tfknot.{code}\" name=\"{name}\"{file}>\n      <failure type=\"{code}\" \
         message=\"{title}\">{}</failure>\n    </testcase>",
        encode_text(&text)
    )
}
