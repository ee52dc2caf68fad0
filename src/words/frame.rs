//! The headings, legends and counts around the findings.

use super::lists::{capitalised, number};
use super::steps::Label;
use super::{Worded, address, agreeing, attribute, count, joined, list, path, release_words, text};
use crate::report::{Checked, Code, Cycle, Detail, Finding, Piece, Reader, Replacement, Text};
use crate::terraform::release::Tool;

pub const GAPS: &str = "What would tell more";
pub const NOTE: &str = "note";
pub const WARNING: &str = "warning";
pub const EVERY_WAIT: &str = "Every wait";
pub const PREVENTION: &str = "To prevent it";
pub const DOWNLOADED: &str = "in a downloaded module: an edit here would be lost";
pub const SELF_REFERENCE_MARK: &str = "the reference to remove";
pub const AS_TEXT: &str = "As text";
pub const DOTTED_IS_A_GUESS: &str = "A dotted arrow is a guess.";
pub const NO_ROOM_IN_COMMENT: &str = "and others, for which a comment has no room";
pub const NO_ROOM_IN_MESSAGE: &str = "The full report has more.";
pub const SEE_THE_REPORT: &str = "The text report has the explanation, and each fix in full.";
pub const CHOOSE_AN_ARROW: &str = "Choose an arrow to see why it is there.";
pub const CHOOSE_OR_OPEN: &str = "Choose an arrow to see why it is there, or a stack of steps to open it.";
pub const DOT_LEGEND: &str = "An arrow leads to what a step waits for. Bold and red: cut here. Dashed: a guess.";
pub const OLD_POWERSHELL: &str = "Needs PowerShell 7.3 or later: earlier ones drop the inner quotes.";
pub const ANONYMISED_SOURCE: &str = "Its source code is left out of an anonymised report.";

/// The words of a picture's legend and headings.
pub mod legend {
    pub const WAITS: [&str; 2] = ["waits for", "probably waits for"];
    pub const CAUSES: [&str; 2] = ["causes", "probably causes"];
    pub const CREATE: &str = "create";
    pub const DESTROY: &str = "destroy";
    pub const FOLDED: &str = "several steps";
    pub const SMALLEST_CUT: &str = "smallest cut";
    pub const ORDER: &str = "order once the waits are cut";
    pub const IMPLIED: &str = "Waits that follow from these are left out.";
    pub const COLUMNS: [&str; 2] = ["Creates and updates", "Destroys"];
    pub const SHAPE: &str = "The shape of the cycle";
}

/// The labels of a page's buttons.
pub mod button {
    pub const COPY: &str = "Copy";
    pub const FIT: &str = "Fit";
    pub const ZOOM_IN: &str = "Zoom in";
    pub const ZOOM_OUT: &str = "Zoom out";
    pub const FOLD: &str = "Fold again";
}

const IN_USE: &str = "object in use";

/// Such as "cycle" or "name collision".
pub fn kind(finding: &Finding) -> Text {
    let noun = match finding.detail {
        Detail::SelfReference(_) => finding.detail.kind().to_owned(),
        Detail::InUse(_) => IN_USE.to_owned(),
        _ => finding.detail.kind().replace('-', " "),
    };
    // Every cycle in the configuration alone is found before Terraform runs, and none is in doubt.
    let is_foretold = finding.predicted && matches!(&finding.detail, Detail::Cycle(cycle) if cycle.at_apply);
    text!("{when}{noun}", when = is_foretold.then_some("predicted "), noun = Text::of(Piece::Words, noun))
}

/// Such as "cycle: two security groups refer to each other".
pub fn title(kind: &Text, headline: &Text) -> Text {
    text!("{kind}: {headline}", kind, headline)
}

/// Such as "Found 2 cycles and 1 replacement".
pub fn overview(amounts: impl Iterator<Item = (usize, Text)>) -> Text {
    let counted = |(amount, kind): (usize, Text)| match kind == IN_USE.text() {
        true => text!("{objects} in use", objects = count(amount, "object")),
        false => count(amount, kind),
    };
    text!("Found {all}", all = list(amounts.map(counted), usize::MAX))
}

pub fn pointer(code: Code, reader: Reader) -> Option<Text> {
    (reader == Reader::Command).then(|| text!("More on this: `tfknot explain {code}`", code = code.name()))
}

pub fn rule_help(code: Code) -> Text {
    text!("Run `tfknot explain {code}`.", code = code.name())
}

/// What a format can leave out.
#[derive(Clone, Copy)]
pub enum Thing {
    Finding,
    Fix,
    Gap,
    Loop,
    Chain,
    Place,
    Step,
    Wait,
}

/// Says that `amount` more things are not shown, if there are any.
pub fn left_out(amount: usize, thing: Thing, reader: Reader) -> Option<Text> {
    let them = agreeing(amount, "it", "them");
    (amount > 0)
        .then(|| text!("{things}: {whole} shows {them}.", things = more(amount, thing), whole = whole(reader), them))
}

pub fn more(amount: usize, thing: Thing) -> Text {
    let noun = match thing {
        Thing::Finding => "finding",
        Thing::Fix => "fix",
        Thing::Gap => "open question",
        Thing::Loop => "loop",
        Thing::Chain => "chain",
        Thing::Place => "place",
        Thing::Step => "step",
        Thing::Wait => "wait",
    };
    count(amount, text!("more {noun}", noun))
}

pub fn and_more(amount: usize, thing: Thing) -> Option<Text> {
    (amount > 0).then(|| text!("and {more}", more = more(amount, thing)))
}

fn whole(reader: Reader) -> &'static str {
    match reader {
        Reader::Command => "`--whole`",
        Reader::Page => "\"Show everything\"",
    }
}

pub fn no_room(findings: usize) -> Option<Text> {
    (findings > 0).then(|| text!("No room for {more}: see the report.", more = more(findings, Thing::Finding)))
}

pub fn open_question(rank: usize) -> Text {
    text!("Open question {rank}", rank)
}

pub fn loop_title(index: usize, all: usize) -> Text {
    text!("Loop {rank} of {all}", rank = index + 1, all)
}

pub fn scissors_mark(mark: &'static str) -> Text {
    text!("marks {mark}.", mark)
}

pub fn whole_cycle(cycle: &Cycle) -> Text {
    text!(
        "All {waits} between its {steps}",
        waits = count(cycle.edges.len(), "wait"),
        steps = count(cycle.nodes.len(), "step")
    )
}

pub fn certain_share(known: usize, all: usize) -> Text {
    text!("{known} of {all} certain", known = number(known), all = count(all, "wait"))
}

pub fn no_loop(steps: impl Iterator<Item = Label>) -> Text {
    text!("No loop can be traced through the steps that are known: {steps}.", steps = joined(steps, "; "))
}

/// What else is known of a cycle.
pub fn cycle_remarks(cycle: &Cycle, names: usize) -> [Option<Text>; 3] {
    let triggers = list(cycle.triggered_by.iter().map(address), names);
    [
        cycle.truncated.then(|| text!("The error was cut off, so steps and waits are missing.")),
        (!triggers.is_empty()).then(|| text!("Set off by the replacement of {triggers}.", triggers)),
        cycle
            .fixed_in
            .as_ref()
            .map(|release| text!("This no longer cycles in {release}.", release = release_words(release))),
    ]
}

pub fn replacement_scope(replacement: &Replacement, names: usize) -> Text {
    let attributes = list(replacement.attributes.iter().map(attribute), names);
    let order = |first| if first { "the new object is created first" } else { "the old object is destroyed first" };
    let forced = (!attributes.is_empty()).then(|| text!("forced by {attributes}", attributes));
    joined([forced, replacement.creates_first.map(|first| order(first).text())], "; ")
}

/// Such as `main.tf:12`.
pub fn position(file: &str, line: u32) -> Text {
    path(format_args!("{file}:{line}"))
}

/// What stands before a wait's line: its own, or the user's line that leads to it.
pub fn place_lead(is_via: bool) -> &'static str {
    if is_via { "via" } else { "at" }
}

pub fn see(links: &str) -> Text {
    text!("See {links}.", links = path(links))
}

pub fn written_by() -> Text {
    text!("Written by tfknot {version}", version = env!("CARGO_PKG_VERSION"))
}

pub fn heading(words: impl Worded) -> Text {
    capitalised(&words.text())
}

// Fixes

pub fn fix_title(rank: usize) -> Text {
    text!("Fix {rank}", rank)
}

pub fn more_suggestions(amount: usize) -> Text {
    count(amount, "more suggestion")
}

/// What to weigh before acting.
pub fn cautions(fix: &crate::report::Fix, names: usize) -> impl Iterator<Item = Text> {
    let affected = |verb: &'static str, addresses: &[String]| {
        (!addresses.is_empty()).then(|| text!("{verb} {all}.", verb, all = list(addresses.iter().map(address), names)))
    };
    let assumption = fix.assumption.as_ref().map(|assumption| text!("Assumes: {assumption}", assumption));
    [assumption, affected("Destroys", &fix.destroys), affected("Replaces", &fix.replaces)].into_iter().flatten()
}

/// The check is of the loop alone: what a fix keeps or loses is in its notes.
pub fn check(checked: Checked, tool: Tool) -> Text {
    match checked {
        Checked::None => text!("Not checked: read the plan before you apply."),
        Checked::Graph => text!("Checked: the loop ends in the graph that tfknot rebuilds. That is not a plan."),
        Checked::Terraform => {
            text!(
                "Checked: {tool} itself confirmed that the loop ends.",
                tool = Text::of(Piece::Words, format_args!("{tool:?}"))
            )
        }
    }
}

/// The kinds of text to copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListingKind {
    Patch,
    Snippet,
    Commands,
}

fn directory(base: &str) -> Option<Text> {
    (!base.is_empty()).then(|| text!(" in {base}", base = path(base)))
}

/// `rank` is given where the reader can ask for the patch on a command line.
pub fn patch_caption(base: &str, rank: Option<usize>) -> Text {
    let options = rank.map(|rank| text!(" (`--write={rank}` makes it, `--patch={rank}` prints it alone)", rank));
    text!("Patch{place}{options}", place = directory(base), options)
}

pub fn snippet_caption() -> Text {
    text!("Write")
}

pub fn commands_caption(base: &str, follows_an_edit: bool) -> Text {
    text!("{run}{place}", run = if follows_an_edit { "Then run" } else { "Run" }, place = directory(base))
}

pub fn patch_withheld(rank: Option<usize>) -> Text {
    let write = rank.map(|rank| text!(" `tfknot --write={rank}` makes the edit without printing it.", rank));
    text!("The patch is left out, as it would show text that may be secret.{write}", write)
}

pub fn too_long(kind: ListingKind, lines: usize, reader: Reader) -> Text {
    let what = match kind {
        ListingKind::Patch => "a patch",
        ListingKind::Snippet => "configuration",
        ListingKind::Commands => "commands",
    };
    text!(
        "This takes {what} too long to show here ({lines}): see {whole}.",
        what,
        lines = count(lines, "line"),
        whole = whole(reader)
    )
}
