//! Making a new object before the old one goes, which takes a name that the old one does not hold.

use crate::edit::{Declared, Written};
use crate::model::syntax::{Attribute, ExprKind};
use crate::providers::Naming;

/// The argument that gives the object its name, unless the name is left to the provider or is random.
pub fn fixed_name<'d>(declared: &'d Declared, naming: Naming) -> Option<&'d Attribute> {
    let argument = |path: &str| match declared.written(path.split('.')) {
        Written::Argument(argument) => Some(argument),
        _ => None,
    };
    let name = argument(naming.argument)?;
    let mut references = declared.item.references.iter().filter(|reference| reference.argument == naming.argument);
    let is_random = references.any(|reference| reference.target.starts_with("random_"));
    let is_null = matches!(name.value.unwrapped().kind, ExprKind::Null);
    // Where both are written, one of them is null, and which depends on a variable.
    (!is_random && !is_null && naming.prefix.and_then(argument).is_none()).then_some(name)
}
