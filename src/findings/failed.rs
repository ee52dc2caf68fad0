//! Works out which resource or block an error is about.

use itertools::Itertools;

use super::Context;
use crate::edit::declared::line_bytes;
use crate::evaluate::Evaluator;
use crate::model::clues::{Diagnostic, Place};
use crate::model::config::{Item, Module};
use crate::model::plan::Action;
use crate::source::Location;
use crate::terraform::address::{Address, join};

/// Findings of one kind that get lines and patches. Each costs a pass over a file, and nobody reads thousands.
pub const MOST_WITH_SOURCE: usize = 200;

/// As much as is known of the resource whose change failed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Failed {
    pub address: Option<Address>,
    /// The address is absolute. Before 1.0 an error gives only the type and name.
    pub has_module: bool,
    /// It also has the keys of the instance.
    pub is_exact: bool,
    pub type_name: Option<String>,
}

impl Failed {
    pub fn at(address: Address) -> Failed {
        let type_name = address.type_name().map(str::to_owned);
        Failed { address: Some(address), has_module: true, is_exact: true, type_name }
    }

    /// `described` is the type that the error's text tells, and `tried` holds for the planned actions that can fail so.
    pub fn of(context: &Context, error: &Diagnostic, described: Option<&str>, tried: fn(Action) -> bool) -> Failed {
        if let Some(address) = error.address.clone().filter(Address::is_managed) {
            // 0.11 leaves the index off, or puts it in a line of its own.
            return Failed { is_exact: address.key.is_some() || error.at.is_some(), ..Failed::at(address) };
        }
        let block = error.at.as_ref().and_then(|at| at.block.clone()).filter(Address::is_managed);
        let type_name = block.as_ref().and_then(Address::type_name).or(described).map(str::to_owned);
        let is_it = |address: &Address| match &block {
            Some(block) => block.object == address.object,
            None => type_name.is_some() && address.type_name() == type_name.as_deref() && address.is_managed(),
        };
        let planned = context.clues.changes().filter(|it| tried(it.action)).filter_map(|it| it.address.as_ref());
        if let Ok(address) = planned.filter(|address| is_it(address)).unique().exactly_one() {
            return Failed::at(address.clone());
        }
        let items = error.at.iter().flat_map(|place| items_at(context, place));
        let at_line = items.map(|(call, _, item)| Address::parse(&join(call, &item.name))).filter(is_it).collect_vec();
        // The file may have been masked, or have changed since.
        let calls = context.graph.config.calls.iter().filter(|_| at_line.is_empty());
        let by_name = calls.filter_map(|call| {
            let item = call.module.as_ref()?.item(&block.as_ref()?.to_string())?;
            Some(Address::parse(&join(&call.path, &item.name)))
        });
        let declared = by_name.chain(at_line.iter().cloned()).exactly_one().ok();
        let is_single =
            |block: &Address| Evaluator::new(context.graph.config).instances(block) == Some(vec![block.clone()]);
        let is_exact = declared.as_ref().is_some_and(is_single);
        Failed { has_module: declared.is_some(), is_exact, address: declared.or(block), type_name }
    }

    /// Whether an instance in a plan or in state could be this one.
    pub fn is(&self, instance: Option<&Address>) -> bool {
        let Some((ours, theirs)) = self.address.as_ref().zip(instance) else { return false };
        match (self.is_exact, self.has_module) {
            (true, _) => ours == theirs,
            (false, true) => ours.object == theirs.object && ours.module_path() == theirs.module_path(),
            (false, false) => ours.object == theirs.object,
        }
    }

    /// Its address, if that is good for finding its block.
    pub fn absolute(&self) -> Option<&Address> {
        self.address.as_ref().filter(|_| self.has_module)
    }

    /// Its address, if that is good for a command.
    pub fn exact(&self) -> Option<&Address> {
        self.address.as_ref().filter(|_| self.is_exact)
    }
}

/// The line that an error gives.
pub fn reported(error: &Diagnostic) -> Option<Location> {
    error.at.as_ref().map(|at| Location::reported(&at.file, at.line))
}

/// The calls of the module that holds the place of an error, each with the item that stands there.
pub fn items_at<'a>(context: &Context<'a>, place: &Place) -> impl Iterator<Item = (&'a str, &'a Module, &'a Item)> {
    context.graph.config.calls.iter().filter_map(move |call| {
        let module = call.module.as_deref()?;
        let file = module.files.iter().position(|file| file.path == place.file)?;
        let line = line_bytes(&module.files[file].text, place.line)?;
        let stands_there = |item: &&Item| {
            item.span.file as usize == file && item.span.range().start < line.end && line.start < item.span.range().end
        };
        Some((call.path.as_str(), module, module.items.iter().find(stands_there)?))
    })
}
