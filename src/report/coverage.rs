//! What was checked.

use super::Text;

/// What a run looked at. A report without findings says no more than this.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// What to say when nothing was found: where tfknot looked, and where it did not.
    pub summary: Text,
    /// How many root modules were checked.
    pub roots: usize,
    /// How many were left out, as no change since the earlier revision reaches them.
    pub unchanged_roots: usize,
    /// The directories that could not be read. A gap gives each cause.
    pub unreadable_roots: Vec<Text>,
    /// Those of the checked ones that call a module which is not installed.
    pub roots_lacking_modules: Vec<Text>,
    /// Whether a state, a plan or an earlier revision let the order of creates and destroys be checked.
    pub order_of_destroys: bool,
}
