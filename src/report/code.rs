//! Stable codes, each with its page of the book.

use super::Cause;

macro_rules! codes {
    ($($variant:ident, $name:literal, $title:literal;)*) => {
        /// The stable name of a finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $title] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            /// As reports and `tfknot explain` spell it.
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// What it means, in one line.
            pub fn title(self) -> &'static str {
                match self { $(Code::$variant => $title,)* }
            }

            /// Its page of the book, as Markdown.
            pub fn page(self) -> &'static str {
                match self { $(Code::$variant => include_str!(concat!("../../book/src/causes/", $name, ".md")),)* }
            }
        }
    };
}

codes! {
    ProviderDependency, "provider-dependency", "A provider is configured from something that needs that provider";
    IndexShift, "index-shift", "An item of a counted list was removed or moved";
    StaleState, "stale-state", "State holds leftover deposed objects, or dependencies that run the other way";
    CbdMismatch, "cbd-mismatch", "create_before_destroy holds for only part of a chain that is replaced or removed";
    ModuleDependsOn, "module-depends-on", "A depends_on on or to a module call closes a loop";
    ModuleWiring, "module-wiring", "A loop passes through module inputs and outputs";
    MutualReference, "mutual-reference", "Objects of one module refer to each other";
    CoreBug, "core-bug", "A bug that a later release fixed makes a loop";
    Other, "other", "Steps wait for each other, for another cause or an unknown one";
    SelfReference, "self-reference", "An object refers to itself";
    Replacement, "replacement", "A resource will be destroyed and made again";
    NameCollision, "name-collision", "A new object needs a name that is taken";
    InUse, "in-use", "An object cannot be destroyed while another uses it";
    PartialDestroy, "partial-destroy", "An expression needs an object that is already gone";
    Dependency, "dependency", "Nothing is wrong: why one block waits for another";
}

impl From<Option<Cause>> for Code {
    fn from(cause: Option<Cause>) -> Code {
        match cause {
            Some(Cause::ProviderDependency) => Code::ProviderDependency,
            Some(Cause::IndexShift) => Code::IndexShift,
            Some(Cause::StaleState) => Code::StaleState,
            Some(Cause::CbdMismatch) => Code::CbdMismatch,
            Some(Cause::ModuleDependsOn) => Code::ModuleDependsOn,
            Some(Cause::ModuleWiring) => Code::ModuleWiring,
            Some(Cause::MutualReference) => Code::MutualReference,
            Some(Cause::CoreBug) => Code::CoreBug,
            Some(Cause::Other) | None => Code::Other,
        }
    }
}
