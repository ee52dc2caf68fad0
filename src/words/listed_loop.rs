//! Loops outside Terraform's graph.

use super::fix::{Advice, worded};
use super::{Worded, agreeing, listed, text};
use crate::findings::listed_loop::{Finding, OrderIsGuessed, Remedy, Subject};
use crate::model::clues::LoopKind;
use crate::report::{self, Cause, Code, Cycle, Detail};

pub fn finding(found: Finding) -> report::Finding {
    let Finding { subject: Subject { nodes, edges, cut }, cause, certainty, location, fixes, .. } = found;
    let (names, wait) = (listed(&nodes), agreeing(nodes.len(), "needs its own result", "depend on each other"));
    let headline = match cause {
        LoopKind::Moves => text!("`moved` blocks move {names} round in a loop", names),
        _ => text!("{names} {wait}", names, wait),
    };
    let (explanation, note) = about(cause);
    let node = |index: u32| &nodes[index as usize];
    let fix = |fix: crate::findings::Fix<Remedy, _>| {
        let summary = match &fix.remedy {
            Remedy::RemoveWaits(waits) if waits.is_empty() => text!("Remove one of the references between them."),
            Remedy::RemoveWaits(waits) => {
                let wait = |&(from, to): &(u32, u32)| text!("{from} to {to}", from = node(from), to = node(to));
                text!(
                    "Remove one reference of the loop, such as what leads from {it}.",
                    it = listed(waits.iter().map(wait))
                )
            }
            Remedy::RemoveMoves(sources) => text!(
                "Remove the `moved` block that moves from {sources}, which the configuration declares.",
                sources = listed(sources.iter().map(|&index| node(index))),
            ),
            Remedy::KeepDeclared => {
                text!("Remove the `moved` block whose `from` is the address that the configuration declares now.")
            }
        };
        worded(fix, Advice { summary, notes: vec![note.text()], snippet: None }, |never| match *never {})
    };
    let fixes = fixes.into_iter().map(fix).collect();
    let cycle = Cycle {
        nodes,
        edges,
        cut,
        blamed: Vec::new(),
        at_apply: false,
        truncated: false,
        cause: Some(Cause::Other),
        assumed_release: None,
        fixed_in: None,
        triggered_by: Vec::new(),
    };
    report::Finding {
        code: Code::Other,
        headline,
        explanation: vec![explanation.text()],
        certainty,
        predicted: false,
        root: None,
        location,
        detail: Detail::Cycle(cycle),
        fixes,
        prevention: None,
    }
}

pub fn gap(_: OrderIsGuessed) -> report::Gap {
    report::Gap {
        summary: text!("The error lists the steps of its loop and not their waits, so those are guessed."),
        remedy: text!("Look in each step's block for the names of the others."),
    }
}

/// Why it fails, and what else to know of the fix.
fn about(kind: LoopKind) -> (&'static str, &'static str) {
    match kind {
        LoopKind::Moves => (
            "Terraform follows <moved> blocks from one to the next, and these have no last address. That is usual after \
             a rename was undone with a second block.",
            "To swap two objects that both stay, use `state mv` and a spare address.",
        ),
        LoopKind::Action => (
            "An action may refer straight back to a resource that triggers it. Here it refers to something else that \
             waits for the action, perhaps through steps that the error does not name.",
            "Refer to the triggering resource itself, or give the action a value that does not come from it.",
        ),
        LoopKind::TestRuns => (
            "A <run> block waits for the runs whose outputs it reads, also through variables and providers, and unless \
             runs are parallel for those above it.",
            "A run can read only the runs before it. Set what an early run needs in its own <variables> block.",
        ),
        LoopKind::TestVariables => (
            "A root module's variables cannot name each other, so these are in a <variables> block of a test file.",
            "Look in the <.tftest.hcl> files, and give one of them a literal value.",
        ),
        LoopKind::Stack => (
            "A component waits for every component that its inputs or its providers refer to.",
            "If both sides need a value, move what makes it into a component of its own.",
        ),
        LoopKind::StaticValues => (
            "OpenTofu works these out before anything else, as a module's source or a backend needs them.",
            "Give one of them a literal value, or take it from a variable.",
        ),
        LoopKind::KeyProviders => (
            "A key provider that is configured from another needs that one's key first.",
            "A chain of key providers must start with one that refers to no other.",
        ),
        LoopKind::Expressions => (
            "Each needs the value of another, so there is no order in which to work them out.",
            "With the configuration's directory, tfknot shows the lines and gives a patch.",
        ),
    }
}
