//! Plans: text, JSON, the `-json` stream, and the changes in a saved plan.

mod json;
mod msgpack;
mod saved;
mod stream;
mod text;
mod values;

pub use json::json;
pub use saved::protobuf;

use crate::error::Error;
use crate::model::plan::{Action, Change, Difference, Plan};
use crate::providers::Providers;
use crate::providers::names::is_identity;

/// Finds plans in a text, as it goes by.
#[derive(Default)]
pub struct Scanner {
    text: text::Reader,
    stream: stream::Reader,
}

impl Scanner {
    /// Takes each line, without colour, CI prefix or line end.
    pub fn line(&mut self, line: &str) {
        self.text.line(line);
    }

    /// Takes each line of a `-json` stream that has a `type`.
    pub fn event(&mut self, event: &serde_json::Value) {
        self.stream.event(event);
    }

    /// The plans that were found.
    pub fn finish(self, input: &str) -> Result<Vec<Plan>, Error> {
        let plans = self.text.finish().into_iter().chain(self.stream.finish());
        Ok(plans.map(|plan| Plan { input: input.to_owned(), ..plan }).collect())
    }
}

/// Adds a change to a plan, without the values that no diagnosis needs.
fn record(changes: &mut Vec<Change>, mut change: Change) {
    if change.action == Action::NoOp && change.previous_address.is_none() {
        return;
    }
    if !needs_values(&change) {
        change.differences.clear();
    } else if matches!(change.action, Action::Create | Action::Delete) {
        let (name, is_counted) = (unique_argument(&change).unwrap_or_default(), change.is_counted());
        let has_text = |it: &Difference| it.before.hidden().or(it.after.hidden()).is_some();
        change.differences.retain(|it| (is_counted && has_text(it)) || it.path.names().eq(name.split('.')));
    } else if change.action.replaces() && !change.forced_by.is_empty() {
        drop_recomputed(&mut change);
    }
    change.forced_by.shrink_to_fit();
    change.differences.shrink_to_fit();
    changes.push(change);
}

/// Most of a replacement is values that the new object will work out for itself, or that are blank on both sides.
fn drop_recomputed(change: &mut Change) {
    const MOST_COMPARED: usize = 16;
    let name = unique_argument(change).and_then(|name| name.split('.').next());
    let Change { differences, forced_by, .. } = change;
    let tells_something = |difference: &Difference| {
        let first = difference.path.names().next();
        !(difference.after.is_unknown() || (difference.before.is_blank() && difference.after.is_blank()))
            || first == name
            || first.is_some_and(is_identity)
            || forced_by.len() > MOST_COMPARED
            || forced_by.iter().any(|path| path.overlaps(&difference.path))
    };
    differences.retain(tells_something);
}

/// Creates and deletes matter only as the ends of a shifted list, or for their names.
fn needs_values(change: &Change) -> bool {
    match change.action {
        _ if change.deposed.is_some() => false,
        Action::NoOp | Action::Forget => false,
        Action::Create | Action::Delete => change.is_counted() || unique_argument(change).is_some(),
        _ => true,
    }
}

fn unique_argument(change: &Change) -> Option<&'static str> {
    Some(Providers::default().naming(change.type_name()?)?.argument)
}
