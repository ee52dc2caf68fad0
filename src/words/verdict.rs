//! What the real program made of a fix.

use super::{address, keyword, list, name, path, sentences, text};
use crate::findings::verdict::{Deletions, Obstacle, Verdict};
use crate::report::{Gap, Piece, Text};
use crate::terraform::release::Release;

/// How many deleted objects a sentence names.
const NAMED: usize = 12;

pub fn verdict(verdict: &Verdict, release: Release) -> Text {
    let rejected = |cause: Text| text!("{release} rejected this fix: {cause}.", release, cause);
    let untried = |cause: Text| text!("This could not be tried: {cause}.", cause);
    let in_copy = |probe: &'static str, result: &'static str| {
        text!("In a copy with this fix, `{probe}` of {release} {result}.", probe = keyword(probe), release, result)
    };
    match verdict {
        Verdict::Passes(probe, deleted) => {
            sentences([Some(in_copy(probe.command(), "passes")), deleted.as_ref().map(deletions)])
        }
        Verdict::OtherCyclesRemain(probe) => in_copy(probe.command(), "shows only the other cycles"),
        Verdict::FirstRunPasses(deleted) => sentences([
            Some(text!("In a copy, {release} plans the first run of this fix without a cycle.", release)),
            deleted.as_ref().map(deletions),
            Some(text!("The runs after it could not be tried, as tfknot never applies.")),
        ]),
        Verdict::StillCycles => rejected(text!("there is still a cycle")),
        Verdict::CommandFails(error) => rejected(text!("one of its commands fails ({error})", error = name(error))),
        Verdict::CausesError(error) => rejected(text!("it leads to another error ({error})", error = name(error))),
        Verdict::StopsElsewhere(error) => untried(text!(
            "in the copy, {release} stops at an error that may have nothing to do with the fix ({error})",
            release,
            error = name(error),
        )),
        Verdict::NeedsRealRun => untried(text!("one of its commands works only on the real objects")),
        Verdict::NeedsHandEdit => untried(text!("it has to be made by hand")),
    }
}

fn deletions(Deletions { destroyed, replaced }: &Deletions) -> Text {
    let (gone, again) = (list(destroyed.iter().map(address), NAMED), list(replaced.iter().map(address), NAMED));
    match (destroyed.is_empty(), replaced.is_empty()) {
        (true, true) => text!("That plan deletes nothing."),
        (false, true) => text!("That plan destroys {gone}.", gone),
        (true, false) => text!("That plan replaces {again}.", again),
        (false, false) => text!("That plan destroys {gone}, and replaces {again}.", gone, again),
    }
}

pub fn obstacle(obstacle: &Obstacle) -> Gap {
    let cause = match obstacle {
        Obstacle::Terragrunt => {
            let summary = text!("Some fixes could not be tried, as `--verify` does not run Terragrunt.");
            return Gap { summary, remedy: text!("Make the change, and run `terragrunt plan`.") };
        }
        Obstacle::NotTerraform => text!("the program is not Terraform or OpenTofu"),
        Obstacle::OtherRelease(ran, used) => {
            text!(
                "in the copy the program is {ran}, and the project uses {used}",
                ran,
                used = Text::of(Piece::Words, used)
            )
        }
        Obstacle::BackendNotLocal => text!("the copy's backend could not be set to local"),
        Obstacle::InitFails(release, error) => {
            text!("in the copy, `init` of {release} fails ({error})", release, error = name(error))
        }
        Obstacle::PlanFails(release, error) => {
            text!("in the copy, the plan of {release} stops at another error ({error})", release, error = name(error))
        }
        Obstacle::NoCycle(release) => text!("in the copy, {release} does not run into this cycle", release),
        Obstacle::NoApplyGraph(release) => text!("in the copy, {release} gives no graph of the apply", release),
        Obstacle::System(message) => path(message),
    };
    Gap {
        summary: text!("Some fixes could not be tried: {cause}.", cause),
        remedy: text!(
            "Verifying needs the release that failed (`--verify=BINARY`), an initialised directory, the state \
             (`terraform state pull`), and what a plan needs: credentials and variables."
        ),
    }
}
