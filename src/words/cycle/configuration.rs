//! The causes of cycles in the configuration.

use super::{Claim, provider};
use crate::findings::cycle::configuration::{Cause, Finding, Fix, Lookalike, Subject};
use crate::findings::cycle::has_holes;
use crate::graph::Component;
use crate::report::{self, Text};
use crate::words::{address, agreeing, changes, listed, path, text};

const HOLDS_BACK: &str = "A depends_on on a module call holds back everything in that module, and one that names a \
                          module waits for everything in it.";

pub fn cause(finding: &Finding, component: &Component) -> Claim {
    let (headline, explanation) = claim(&finding.cause, component);
    let lines = finding.subject.blamed_lines;
    let loops = text!("There is more than one loop: the first fix changes {lines} lines to end them all.", lines);
    let new = &finding.subject.new_lines;
    let new = (!new.is_empty()).then(|| {
        text!(
            "{lines} {are} new, and {close} the loop.",
            lines = listed(new.iter().map(|at| text!("{file}:{line}", file = path(&at.file), line = at.line))),
            are = agreeing(new.len(), "is", "are"),
            close = agreeing(new.len(), "closes", "close"),
        )
    });
    let cause = match finding.cause {
        Cause::ForeignNames | Cause::OneName => None,
        Cause::ProviderDependency { .. } => Some(report::Cause::ProviderDependency),
        Cause::Orphans(_) => Some(report::Cause::StaleState),
        Cause::ModuleDependsOn { .. } | Cause::LikeModuleDependsOn { .. } => Some(report::Cause::ModuleDependsOn),
        Cause::ModuleWiring { .. } | Cause::InsideModules(_) => Some(report::Cause::ModuleWiring),
        Cause::Instances(_) | Cause::MutualReference(_) => Some(report::Cause::MutualReference),
    };
    Claim {
        cause,
        headline,
        explanation: [Some(explanation), new, (lines > 1).then_some(loops)].into_iter().flatten().collect(),
    }
}

pub fn fix(fix: Fix, _: &Subject) -> report::Fix {
    changes::fix(fix)
}

/// The headline, and what happened.
fn claim(cause: &Cause, component: &Component) -> (Text, Text) {
    match cause {
        Cause::ForeignNames => {
            (text!("steps wait for each other"), text!("The names are not Terraform's, so they tell no cause."))
        }
        Cause::OneName => (text!("too little of the error is left"), text!("One name alone tells no cause.")),
        Cause::ProviderDependency { provider: it, users } => (
            match users.first() {
                Some(user) => {
                    text!("{it} is configured from {user}, which needs that provider", it = provider(it), user)
                }
                None => text!("the settings of {provider} depend on that same provider", provider = provider(it)),
            },
            text!(
                "A provider must be configured before it serves anything. The configuration of {provider} leads back \
                 to {served}, so neither can go first.",
                provider = provider(it),
                served = if users.is_empty() { text!("the resources that it serves") } else { listed(users) },
            ),
        ),
        Cause::Orphans(orphans) => (
            text!("dependencies left in state close a loop"),
            text!(
                "The configuration no longer has {names}, so Terraform goes by the dependencies that state recorded.",
                names = listed(orphans)
            ),
        ),
        Cause::ModuleDependsOn { waiter, awaited } => (
            text!("the depends_on of {waiter} closes a loop", waiter = address(waiter)),
            text!(
                "{why} {waiter} is told to wait for {awaited}, and {awaited} in turn needs a value from {waiter}.",
                why = HOLDS_BACK,
                waiter = address(waiter),
                awaited = address(awaited),
            ),
        ),
        Cause::LikeModuleDependsOn { waiter, lookalike } => (
            text!("a depends_on of {waiter} closes a loop", waiter),
            text!(
                "{why} Here {waiter} waits in that way for a block that in turn needs {waiter}. {other} would look the same.",
                why = HOLDS_BACK,
                waiter,
                other = match lookalike {
                    Lookalike::Repetition => "A count or for_each",
                    Lookalike::Splat => "A splat or a computed key on the module",
                },
            ),
        ),
        Cause::ModuleWiring { modules, outside, whole } => (
            match &modules[..] {
                [module] if outside.is_empty() => {
                    text!("an input of {module} depends on that module's own result", module = address(module))
                }
                _ => text!("{modules} feed each other", modules = listed(modules.iter().chain(outside).map(address))),
            },
            match whole {
                Some((waiter, module)) => text!(
                    "{waiter} waits for all of {module}, as a splat, a computed index or a for expression over a \
                     module does, though it may need only one output. That takes in the module's inputs, which lead \
                     back to {waiter}.",
                    waiter = changes::subject(waiter),
                    module
                ),
                None => text!(
                    "Modules may exchange values in both directions, as long as no value depends on itself. Here one \
                     does: an output is passed on until it reaches an input that it is made from."
                ),
            },
        ),
        Cause::InsideModules(modules) => (
            text!("the loop passes through the inputs and outputs of {all}", all = listed(modules.iter().map(address))),
            text!(
                "A long loop inside a module is most often closed from outside: an output is passed on until it \
                 reaches an input that it is made from."
            ),
        ),
        Cause::Instances(block) => (
            text!("the instances of {block} refer to each other", block = address(block)),
            text!(
                "A reference to a block waits for all its instances, so inside that block it makes each wait for the \
                 others."
            ),
        ),
        Cause::MutualReference(blocks) => (
            match &blocks[..] {
                _ if has_holes(component) => text!("{all} are part of a loop of references", all = listed(blocks)),
                [block] => text!("{block} needs a value that is made from {block}", block),
                [_, _] => text!("{both} refer to each other", both = listed(blocks)),
                _ => text!("{all} refer to each other in a loop", all = listed(blocks)),
            },
            text!(
                "Each needs another before it can be worked out, so none can go first. Terraform counts every \
                 reference, even one in a branch that is not taken."
            ),
        ),
    }
}
