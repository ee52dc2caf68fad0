//! Loops outside Terraform's graph.

use tfknot::report::Certainty;

use super::{only, written};
use crate::support::{cycle, waits};

const MOVES: &str = "Error: Cyclic dependency in move statements\n\nThey form a cycle:\n  \
                     - main.tf:3,1: a_b.new[*] → a_b.old[*]\n  - main.tf:8,1: a_b.old[*] → a_b.new[*]\n";

#[test]
fn the_move_from_a_declared_address_is_removed() {
    let moved = |from, to| format!("\nmoved {{\n  from = a_b.{from}\n  to   = a_b.{to}\n}}\n");
    let block = "resource \"a_b\" \"new\" {}\n";
    let config = format!("{block}{}{}", moved("new", "old"), moved("old", "new"));
    for pastes in [&[MOVES][..], &[]] {
        assert_eq!(written(&only(pastes, &[("main.tf", &config)]), 0), format!("{block}{}", moved("old", "new")));
    }
}

#[test]
fn the_error_alone_gives_the_moves_and_their_lines() {
    let finding = only(&[MOVES], &[]);
    assert_eq!(waits(cycle(&finding)), ["a_b.new -> a_b.old", "a_b.old -> a_b.new"]);
    assert_eq!(finding.location.unwrap().line, 3);
}

#[test]
fn waits_are_observed_only_where_the_error_gives_the_order() {
    let certainty = |paste| cycle(&only(&[paste], &[])).edges[0].certainty;
    let stack = "Error: Self-dependent items in configuration\n\n  - component.a\n  - component.b\n  - component.c\n";
    let runs = "Error: Cycle: a.tftest.hcl.run.x, a.tftest.hcl.run.y, a.tftest.hcl.run.z";
    assert_eq!([stack, runs].map(certainty), [Certainty::Observed, Certainty::Inferred]);
}

#[test]
fn a_loop_that_the_configuration_shows_is_told_from_there() {
    let error = "Error: Circular reference\n\nlocal.a is self referential\n";
    let finding = only(&[error], &[("main.tf", "locals {\n  a = local.b\n  b = local.a\n}\n")]);
    assert_eq!(cycle(&finding).nodes.len(), 2);
}
