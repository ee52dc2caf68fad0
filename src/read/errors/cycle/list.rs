//! The names of one error, and what can be said of them as a whole.

use itertools::Itertools;

use super::pieces::{self, Gap};
use super::reader::{REACH, Reader};
use super::rows::{self, Row};
use crate::limits::CYCLE_NAMES;
use crate::model::clues::Order;
use crate::terraform::address::{Node, Object, Phase};

pub struct List {
    pub names: Vec<String>,
    pub order: Order,
    pub truncated: bool,
    /// The row in which the last name starts.
    pub last_row: usize,
}

impl List {
    /// `None` if it is past the limit.
    pub fn read(rows: &[Row]) -> Option<List> {
        let at_most = CYCLE_NAMES * 4;
        let pieces = pieces::split(rows, at_most);
        let Reader { mut names, commas, has_holes: mut truncated, end, .. } = Reader::read(&pieces);
        if names.len() > CYCLE_NAMES || end + REACH >= at_most {
            return None;
        }
        if pieces.get(end).is_none_or(|next| next.gap != Gap::Comma) && ends_inside_a_name(&names) {
            names.pop();
            truncated = true;
        }
        let names: Vec<_> = names.into_iter().unique().collect();
        let order = order(&names, commas, rows);
        let last_row = pieces[..end].last().map_or(0, |piece| piece.row);
        Some(List { truncated: truncated || names.len() < 2, names, order, last_row })
    }
}

/// Whether the last name lacks the suffix that the others show it must have.
fn ends_inside_a_name(names: &[String]) -> bool {
    let Some((last, others)) = names.split_last().filter(|(last, _)| !last.ends_with(')')) else { return false };
    let node = Node::parse(last);
    let others_parsed = || others.iter().map(|name| Node::parse(name));
    let is_inner_value = |node: &Node| {
        node.address.is_value() && (!node.address.module.is_empty() || matches!(node.address.object, Object::Local(_)))
    };
    if node.address.object == Object::Module {
        // Only the oldest releases have a node for a module with no suffix.
        !others_parsed().any(|other| other.address.object == Object::Module && other.phase == Phase::Plain)
    } else if is_inner_value(&node) {
        let phases: Vec<_> = others_parsed().filter(is_inner_value).map(|other| other.phase).collect();
        phases.contains(&Phase::Expand) && !phases.contains(&Phase::Plain)
    } else {
        false
    }
}

/// A list with no commas that does not start with its shortest name was rearranged by hand.
fn order(names: &[String], commas: bool, rows: &[Row]) -> Order {
    let starts_shortest = names.iter().min_by_key(|name| (name.len(), *name)) == names.first();
    match commas {
        true => Order::Reversed,
        false if starts_shortest && rows.first().is_some_and(rows::is_heading_alone) => Order::Rotated,
        false => Order::Unknown,
    }
}
