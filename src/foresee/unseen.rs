//! The modules that are not installed, and in which something may change.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::before::Before;
use crate::evaluate::{Evaluator, Expanded, Value};
use crate::model::config::Config;
use crate::terraform::address::Address;

/// With a state, those that hold one of the `hidden` objects. With an earlier revision, those whose call differs.
pub fn modules(before: &Before, evaluator: &Evaluator, hidden: &[usize]) -> Vec<String> {
    let Some(earlier) = &before.earlier else {
        let objects = &before.stored.state.objects;
        let modules: FxHashSet<_> = hidden.iter().map(|&object| objects[object].address.module_path() + ".").collect();
        let has_objects = |path: &&String| modules.iter().any(|module| module.starts_with(&format!("{path}.")));
        return not_installed(evaluator.config).filter(has_objects).cloned().collect();
    };
    let differs = |path: &&String| {
        let old = calls(earlier.evaluator, path);
        !old.is_empty() && old != calls(evaluator, path)
    };
    let either = not_installed(earlier.evaluator.config).chain(not_installed(evaluator.config));
    either.unique().filter(differs).cloned().collect()
}

fn not_installed(config: &Config) -> impl Iterator<Item = &String> {
    config.calls.iter().filter(|call| call.module.is_none()).map(|call| &call.path)
}

/// A fingerprint of each instance of a call, with its source and arguments.
fn calls(evaluator: &Evaluator, path: &str) -> Vec<u64> {
    let call = |Expanded { instance, unknown_by }| {
        Value::computed(&instance.address, unknown_by.iter().chain([&evaluator.arguments_of(&instance)])).fingerprint()
    };
    evaluator.expansion(&Address::parse(path)).into_iter().map(call).collect()
}
