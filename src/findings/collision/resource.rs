//! Works out which resource an error is about.

use itertools::Itertools;

use super::message::squeezed;
use crate::findings::neighbours::{Known, object_in};
use crate::model::clues::Diagnostic;
use crate::providers::names::named_types;
use crate::terraform::address::{Address, Object, join};

/// As much as is known of the resource that could not be created.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Resource {
    pub address: Option<Address>,
    /// The address is absolute. Before 1.0 an error gives only the type and name.
    pub has_module: bool,
    /// It also has the keys of the instance.
    pub is_exact: bool,
    pub type_name: Option<String>,
}

impl Resource {
    pub fn at(address: Address) -> Resource {
        let type_name = address.type_name().map(str::to_owned);
        Resource { address: Some(address), has_module: true, is_exact: true, type_name }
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
}

pub fn of(known: &Known, error: &Diagnostic) -> Resource {
    if let Some(address) = error.address.as_deref().map(Address::parse).filter(Address::is_managed) {
        // 0.11 leaves the index off, or puts it in a line of its own.
        return Resource { is_exact: address.key.is_some() || error.at.is_some(), ..Resource::at(address) };
    }
    let block = error.at.as_ref().and_then(object_in).filter(Address::is_managed);
    let type_name = block.as_ref().and_then(Address::type_name).map(str::to_owned).or_else(|| type_in_text(error));
    let is_it = |address: &Address| match &block {
        Some(block) => block.object == address.object,
        None => type_name.is_some() && address.type_name() == type_name.as_deref() && address.is_managed(),
    };
    let created = known.changes().filter(|change| change.action.creates()).filter_map(|change| change.address.as_ref());
    if let Ok(address) = created.filter(|address| is_it(address)).unique().exactly_one() {
        return Resource::at(address.clone());
    }
    let items = error.at.iter().flat_map(|place| known.items_at(place));
    let declared =
        items.map(|(call, _, item)| Address::parse(&join(call, &item.name))).filter(is_it).exactly_one().ok();
    Resource { has_module: declared.is_some(), is_exact: false, address: declared.or(block), type_name }
}

/// Azure's provider names the type. The others describe it in nearly its own words, as in "creating EKS Node Group".
fn type_in_text(error: &Diagnostic) -> Option<String> {
    let text = error.body.iter().fold(squeezed(&error.summary), |text, line| text + &squeezed(line));
    if let Some((_, rest)) = text.split_once("documentationfor\"") {
        let name = rest.split('"').next()?;
        return matches!(Address::parse(&format!("{name}.x")).object, Object::Resource { .. }).then(|| name.to_owned());
    }
    let described = text.split_once("creating")?.1;
    let provider = if text.contains("googleapi") { "google_" } else { "aws_" };
    let is_described = |type_name: &&str| {
        let Some(words) = type_name.strip_prefix(provider) else { return false };
        let rest = described.strip_prefix(&words.trim_start_matches("compute_").replace('_', ""));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    named_types().find(is_described).map(str::to_owned)
}
