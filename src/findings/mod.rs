//! What is wrong and what to do about it, as data. Each kind has a folder whose way in is `find`, and `words` has a
//! module of the same name that puts it into English.

pub mod collision;
pub mod coverage;
pub mod create_first;
pub mod cycle;
pub mod dependency;
mod failed;
mod fix;
pub mod foresight;
pub mod in_use;
pub mod inputs;
pub mod keep;
pub mod listed_loop;
pub mod moves;
pub mod partial_destroy;
pub mod replacement;
pub mod self_reference;
pub mod verdict;

pub use fix::{Effects, Fix, Harm, harmless_first};

use crate::deadline::Deadline;
use crate::evidence::Certainty;
use crate::folder::Folder;
use crate::model::clues::Clues;
use crate::model::config::Config;
use crate::options::Options;
use crate::providers::Providers;
use crate::read::release::Detected;
use crate::rebuild::ConfigGraph;
use crate::source::Location;
use crate::terraform::release::Release;
use keep::Keep;

/// What is known about one root module.
pub struct Context<'a> {
    pub clues: &'a Clues,
    /// `None` where only pastes and files were given.
    pub config: Option<&'a Config>,
    /// Its directory, unless it comes out of a saved plan.
    pub folder: Option<&'a dyn Folder>,
    /// It stands in for a state, where none was given.
    pub earlier: Option<Earlier<'a>>,
    /// Of that configuration, or of one in which nothing can be seen.
    pub graph: &'a ConfigGraph<'a>,
    pub detected: Detected,
    pub options: &'a Options,
    pub providers: &'a Providers,
    pub keep: &'a Keep,
    pub deadline: Deadline,
}

/// The root module at an earlier revision.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub config: &'a Config,
    pub folder: &'a dyn Folder,
}

impl Context<'_> {
    /// The release whose rules apply. It is assumed, unless `named_release` has it too.
    pub fn release(&self) -> Release {
        self.detected.release
    }

    /// The release, if an input or an option names it.
    pub fn named_release(&self) -> Option<Release> {
        self.detected.named()
    }
}

/// What `find` yields: the findings of one kind, and what it could not tell.
pub struct Found<Finding, Gap> {
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
}

/// One thing that is wrong. Each kind has its own subject, and its own enums for the rest.
pub struct Finding<Subject, Cause, Remedy, Assumption> {
    pub subject: Subject,
    pub cause: Cause,
    /// How sure the cause is.
    pub certainty: Certainty,
    /// The one place to look at first.
    pub location: Option<Location>,
    /// Alternatives, best first.
    pub fixes: Vec<Fix<Remedy, Assumption>>,
    /// How to keep it from happening again.
    pub prevention: Option<Fix<Remedy, Assumption>>,
}
