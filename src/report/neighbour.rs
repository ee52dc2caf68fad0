//! The failures next door to a cycle.

/// A resource that the plan replaces.
#[derive(Clone, Debug, Default)]
pub struct Replacement {
    /// `None` where the paste lacks the header.
    pub address: Option<String>,
    /// The paths that force it.
    pub attributes: Vec<String>,
    /// `None` where the input does not show the order.
    pub creates_first: Option<bool>,
    /// Why, as a stable kebab-case word.
    pub cause: &'static str,
    /// The changes upstream that lead here: the one that set it off first, and this resource last. Empty if none.
    pub cascade: Vec<CascadeStep>,
    /// Another finding tells it: that of the replacement which sets it off, or of a like instance.
    pub follows_another: bool,
}

/// One resource along a cascade of replacements.
#[derive(Clone, Debug)]
pub struct CascadeStep {
    /// The resource.
    pub address: String,
    /// The attribute that changes in it.
    pub attribute: Option<String>,
    /// How sure it is that the step before causes this one.
    pub certainty: super::Certainty,
}

/// A create that met an existing object of the same name.
#[derive(Clone, Debug, Default)]
pub struct NameCollision {
    /// The resource, where the input names it.
    pub address: Option<String>,
    /// Why, as a stable kebab-case word; `None` where the input cannot tell.
    pub cause: Option<&'static str>,
    /// It has not happened yet: the plan will run into it.
    pub predicted: bool,
    /// An earlier finding has the same cause and the same fixes.
    pub follows_another: bool,
}

/// A destroy that was refused, as something still uses the object.
#[derive(Clone, Debug, Default)]
pub struct InUse {
    /// The resource, where the inputs tell it.
    pub address: Option<String>,
    /// The resources that use it, as far as the inputs show them.
    pub used_by: Vec<String>,
    /// The waits that would have put the destroy last: the first step should wait for the second.
    pub missing_waits: Vec<(String, String)>,
    /// Why, as a stable kebab-case word; `None` where the input cannot tell.
    pub cause: Option<&'static str>,
}

/// An expression that fails because what it reads is gone.
#[derive(Clone, Debug, Default)]
pub struct PartialDestroy {
    /// The blocks that have no instances, or too few.
    pub gone: Vec<String>,
    /// Why, as a stable kebab-case word; `None` where the input cannot tell.
    pub cause: Option<&'static str>,
}
