//! The report as a pull request comment.

use itertools::Itertools;

use super::mermaid::flowchart;
use super::text::{plain_diagram, plain_excerpts};
use crate::render::inert::inert;
use crate::render::outline::{Advice, Depth, Outline, Place, Section};
use crate::render::{Shell, Style};
use crate::report::Span;
use crate::report::{Reader, Report, Text};
use crate::words::Worded;
use crate::words::frame::{self, ListingKind};
use crate::words::sentences;

/// GitHub refuses a comment of over 65,536 characters.
const COMMENT_BYTES: usize = 60_000;
/// Kept free for the list of findings that did not fit, and as much again for the gaps.
const LIST_BYTES: usize = 6_000;

/// Findings in full for as long as they fit in a comment, then a count of the rest. `whole` lifts the limit.
pub fn markdown(report: &Report, style: &Style) -> String {
    let outline = Outline::new(report, style, Depth { rows_of_others: 60, ..Depth::BRIEF });
    let (room, list_room) = if style.whole || style.reader == Reader::Page {
        (usize::MAX, usize::MAX)
    } else {
        (COMMENT_BYTES - 2 * LIST_BYTES, LIST_BYTES)
    };
    let mut blocks = Vec::new();
    blocks.extend(outline.all_clear().map(|verdict| format!("**tfknot:** {}", prose(verdict))));
    blocks.extend(outline.overview().map(|overview| format!("## tfknot: {overview}")));

    let sections = within(room, outline.sections().map(|section| finding(&section, style).join("\n\n")));
    let untold = outline.untold(sections.len());
    blocks.extend(sections);
    if let Some((sentence, headlines)) = untold {
        blocks.extend([format!("### {}", prose(sentence)), bullets(&headlines, list_room)]);
    }
    if !report.gaps.is_empty() {
        blocks.extend([format!("#### {}", frame::GAPS), bullets(&outline.gaps(), list_room)]);
    }
    blocks.join("\n\n") + "\n"
}

fn within(mut room: usize, blocks: impl Iterator<Item = String>) -> Vec<String> {
    blocks.take_while(|block| room.checked_sub(block.len() + 100).map(|left| room = left).is_some()).collect()
}

fn bullets(items: &[Text], room: usize) -> String {
    let mut lines = within(room, items.iter().map(|item| format!("- {}", prose(item))));
    if lines.len() < items.len() {
        lines.push(format!("- {}", frame::NO_ROOM_IN_COMMENT));
    }
    lines.join("\n")
}

fn finding(section: &Section, style: &Style) -> Vec<String> {
    let mut blocks = vec![format!("### {}: {}", frame::heading(&section.kind), prose(&section.headline))];
    blocks.extend(section.scope.iter().map(|scope| format!("<sub>{}</sub>", prose(scope))));
    blocks.extend(section.paragraphs.iter().map(prose));
    blocks.extend(diagrams(section));
    blocks.extend(section.more_diagrams.iter().map(prose));
    blocks.extend(section.cut.iter().map(|cut| {
        format!(
            "{}:\n\n{}",
            prose(&cut.lead),
            bullets(&cut.waits, if style.whole { usize::MAX } else { 3 * LIST_BYTES })
        )
    }));
    blocks.extend(section.remarks.iter().map(prose));
    blocks.extend(excerpts(&section.places));
    blocks.extend(section.advice.iter().take(1).flat_map(|advice| fix(advice, style.shell)));
    if let [_, others @ ..] = section.advice.as_slice()
        && !others.is_empty()
    {
        let told = others.iter().flat_map(|advice| fix(advice, style.shell)).join("\n\n");
        blocks.push(details(&frame::more_suggestions(others.len()), &told));
    }
    blocks.extend(
        (!section.footnotes.is_empty()).then(|| format!("<sub>{}</sub>", prose(sentences(&section.footnotes)))),
    );
    blocks
}

/// Always as text too, since not every host draws Mermaid.
fn diagrams(section: &Section) -> Vec<String> {
    if section.diagrams.is_empty() {
        return Vec::new();
    }
    let as_text = fenced("text", &section.diagrams.iter().map(|drawn| plain_diagram(drawn, &section.base)).join("\n"));
    let mut blocks = match flowchart(section) {
        Some(chart) => vec![fenced("mermaid", &chart), details(frame::AS_TEXT, &as_text)],
        None => vec![as_text],
    };
    let mark = section.arrows().any(|arrow| arrow.marked).then(|| format!("✂ {}", frame::scissors_mark(section.mark)));
    let dots = section.arrows().any(|arrow| arrow.is_guess()).then(|| frame::DOTTED_IS_A_GUESS.to_owned());
    blocks.extend(mark.into_iter().chain(dots).reduce(|mark, dots| format!("{mark} {dots}")));
    blocks
}

fn fix(advice: &Advice, shell: Shell) -> Vec<String> {
    let mut blocks = vec![format!("#### {}", advice.title), prose(&advice.summary)];
    blocks.extend(advice.cautions.iter().map(|caution| format!("> {}", prose(caution))));
    blocks.extend(excerpts(&advice.places));
    for listing in &advice.listings {
        let language = match (listing.kind, shell) {
            (ListingKind::Patch, _) => "diff",
            (ListingKind::Snippet, _) => "hcl",
            (ListingKind::Commands, Shell::Sh) => "sh",
            (ListingKind::Commands, Shell::Powershell) => "powershell",
        };
        blocks.extend([format!("{}:", prose(&listing.caption)), fenced(language, &listing.lines().join("\n"))]);
    }
    let notes = advice.notes.iter().chain(advice.check.iter().map(|check| &check.sentence));
    blocks.extend(Some(notes.map(|note| format!("- {}", prose(note))).join("\n")).filter(|notes| !notes.is_empty()));
    blocks
}

fn excerpts(places: &[Place]) -> Option<String> {
    (!places.is_empty()).then(|| fenced("text", &plain_excerpts(places)))
}

fn details(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
}

fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn prose(sentence: impl Worded) -> String {
    let mut written = String::new();
    for span in sentence.text().spans() {
        match span {
            Span::Words(words) => words.chars().for_each(|character| push_escaped(&mut written, character)),
            Span::Code(code) => {
                let ticks = "`".repeat(longest_backtick_run(code) + 1);
                let padding = if ticks.len() > 1 { " " } else { "" };
                // Side by side, the backticks of two spans would read as one longer run.
                let gap = if written.ends_with('`') { " " } else { "" };
                written += &format!("{gap}{ticks}{padding}{code}{padding}{ticks}");
            }
        }
    }
    inert(&written).into_owned()
}

/// Entities, which unlike backslashes every dialect honours.
fn push_escaped(written: &mut String, character: char) {
    let starts_list = written.is_empty() && "-+=".contains(character);
    match character {
        '<' => written.push_str("&lt;"),
        '>' => written.push_str("&gt;"),
        '&' => written.push_str("&amp;"),
        _ if starts_list || "\\`*_[]|~#$".contains(character) => written.push_str(&format!("&#{};", character as u32)),
        _ => written.push(character),
    }
}
