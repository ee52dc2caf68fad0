//! How much of a fix can be tried in a copy.

use tfknot::report::Fix;
use tfknot::verdict::{Probe, Verdict};

/// The options of `apply` and `destroy` that `plan` shares, and that lead nowhere outside the copy.
const SHAPING: [&str; 6] = ["-target", "-exclude", "-replace", "-refresh", "-refresh-only", "-destroy"];

/// A fix's commands, up to the first that would change real objects.
#[derive(Default)]
pub struct Steps<'a> {
    /// `mv` or `rm`, and the addresses.
    pub state_edits: Vec<(&'a str, Vec<&'a str>)>,
    /// The plan of that command, unless it is the very command that failed.
    pub first_run: Option<(Probe, Vec<&'a str>)>,
}

impl Steps<'_> {
    /// The error says why nothing can be tried.
    pub fn of(fix: &Fix) -> Result<Steps<'_>, Verdict> {
        if fix.edits.is_empty() && (fix.commands.is_empty() || fix.snippet.is_some()) {
            return Err(Verdict::NeedsHandEdit);
        }
        let mut steps = Steps::default();
        for (number, command) in (1..).zip(&fix.commands) {
            let shapes = |option: &&str| SHAPING.contains(&option.split('=').next().unwrap_or_default());
            // Every run in the copy gets the variables.
            let words = command.iter().skip(1).map(|word| word.as_str()).filter(|word| !word.starts_with("-var"));
            match words.collect::<Vec<_>>()[..] {
                ["state", action @ ("mv" | "rm"), ref addresses @ ..]
                    if !addresses.iter().any(|word| word.starts_with('-')) =>
                {
                    steps.state_edits.push((action, addresses.to_vec()));
                }
                ["apply" | "plan"] if number == fix.commands.len() => {}
                [verb @ ("apply" | "destroy"), ref options @ ..] if options.iter().all(shapes) => {
                    steps.first_run =
                        Some((if verb == "apply" { Probe::Plan } else { Probe::Destroy }, options.to_vec()));
                    break;
                }
                _ => return Err(Verdict::NeedsRealRun),
            }
        }
        Ok(steps)
    }
}
