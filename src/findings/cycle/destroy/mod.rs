//! Cycles between creates and destroys.

mod bugs;
mod candidates;
mod cause;
mod effects;
mod fixes;
mod remedy;
mod roles;
mod runs;
mod simulate;
mod steps;
mod survivors;

pub use bugs::Bug;
pub use cause::{Cause, Orders};
pub use remedy::{Action, Assumption, Note, Remedy, Split};

use super::FoundCycle;
use crate::findings::moves::{self, Rename, Shifts};
use crate::findings::{self, Context};
use crate::rebuild::apply::Fitted;
use roles::Roles;

pub type Finding = findings::Finding<Subject, Cause, Remedy, Assumption>;
pub type Fix = findings::Fix<Remedy, Assumption>;

pub struct Subject {
    /// A bug of the release that failed, which has a part in the cycle.
    pub bug: Option<Bug>,
}

/// The objects of the whole run that only have a new address.
pub struct Moved {
    pub shifts: Shifts,
    /// `None` where no plan shows what comes and goes.
    pub renames: Option<Vec<Rename>>,
}

/// `fitted` has the facts that give this cycle, where the inputs are enough to rebuild it.
pub fn explain(context: &Context, cycle: &FoundCycle, cut: &[u32], fitted: Option<&Fitted>, moved: &Moved) -> Finding {
    let roles = Roles::new(context, cycle, fitted, moved);
    let bug = bugs::find(&roles);
    let (cause, certainty) = cause::find(&roles, cut);
    let for_each = roles.shift.as_ref().map(|shift| steps::of_moves(moves::use_for_each(context, shift)));
    Finding {
        subject: Subject { bug },
        cause,
        certainty,
        location: None,
        fixes: fixes::find(&roles),
        prevention: for_each,
    }
}
