//! The report as one page that needs nothing else.

mod figure;
mod markup;

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;
use markup::{each, excerpt, listing, prose};
use sha2::{Digest, Sha256};

use super::svg;
use crate::render::Style;
use crate::render::outline::{Advice, Depth, Outline, Section};
use crate::report::{Report, Text};
use crate::words::Worded;
use crate::words::frame;

const STYLE_SHEET: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

/// The view in a page whose policy allows its own style and script, and nothing else.
pub fn html(report: &Report, style: &Style) -> String {
    // A browser hashes these after it has turned any CRLF of a Windows checkout into LF.
    let [style_sheet, script] =
        [&format!("{STYLE_SHEET}{}", svg::STYLE_SHEET), SCRIPT].map(|text| text.replace('\r', ""));
    let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{} · tfknot</title>
<style>{style_sheet}</style>
</head>
<body>
<main>
{}</main>
<footer>{}</footer>
<script>{script}</script>
</body>
</html>
"#,
        hash(&style_sheet),
        hash(&script),
        encode_text(&Outline::new(report, style, Depth::PAGE).title()),
        view(report, style),
        frame::written_by(),
    )
}

/// The findings and gaps, without the page around them.
pub fn view(report: &Report, style: &Style) -> String {
    let outline = Outline::new(report, style, Depth::PAGE);
    let mut view = String::new();
    view.extend(
        outline
            .all_clear()
            .map(|it| format!("<section class=\"card\"><h2 class=\"good\">{}</h2></section>\n", prose(it))),
    );
    view += &each("p", "overview", outline.overview().map(|overview| overview.ending_in(".")));
    view.extend(outline.sections().map(|section| finding(&section, &outline)));
    if let Some((sentence, headlines)) = outline.untold(outline.told) {
        view += &listed("card", sentence, &headlines);
    }
    if !report.gaps.is_empty() {
        view += &listed("card gaps", frame::GAPS, &outline.gaps());
    }
    view
}

fn listed(class: &str, title: impl Worded, items: &[Text]) -> String {
    format!("<section class=\"{class}\"><h3>{}</h3><ul>\n{}</ul></section>\n", prose(title), each("li", "", items))
}

fn finding(section: &Section, outline: &Outline) -> String {
    let scope = each("span", "", &section.scope) + &section.cycle().map(figure::meter).unwrap_or_default();
    let cut = section.cut.iter().map(|cut| {
        let class = if cut.is_marked { "cut marked" } else { "cut" };
        format!("<p>{}:</p><ul class=\"{class}\">\n{}</ul>\n", prose(&cut.lead), each("li", "", &cut.waits))
    });
    let ink = if section.is_warning { "caution" } else { "bad" };
    let parts = [
        format!(
            "<h2><span class=\"{ink}\">{}:</span> {}</h2>\n",
            frame::heading(&section.kind),
            prose(&section.headline)
        ),
        format!("<p class=\"scope\">{scope}</p>\n"),
        each("p", "", &section.paragraphs),
        figure::loops(section),
        each("p", "muted", &section.more_diagrams),
        cut.collect(),
        each("p", "", &section.remarks),
        section.places.iter().map(|place| excerpt("", place)).collect(),
        section.advice.iter().map(fix).collect(),
        figure::shape(section, outline.style.whole),
        section.cycle().map(|cycle| figure::every_wait(cycle, section, outline)).unwrap_or_default(),
        each("p", "muted", &section.footnotes),
    ];
    format!("<article class=\"card\">\n{}</article>\n", parts.concat())
}

fn fix(advice: &Advice) -> String {
    let check =
        advice.check.iter().map(|check| each("p", if check.passed { "good" } else { "muted" }, [&check.sentence]));
    let parts = [
        format!("<h3><span class=\"tag\">{}</span> {}</h3>\n", advice.title, prose(&advice.summary)),
        each("p", "caution", &advice.cautions),
        advice.places.iter().map(|place| excerpt("", place)).collect(),
        advice.listings.iter().map(listing).collect(),
        each("p", "", &advice.notes),
        check.collect(),
    ];
    format!("<section class=\"fix\">\n{}</section>\n", parts.concat())
}
