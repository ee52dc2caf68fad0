//! What a change takes for granted.

use super::{addresses, read, subject};
use crate::findings::cycle::configuration::Assumption;
use crate::report::Text;
use crate::words::{address, attribute, expression, name, text};

pub fn assumption(assumption: &Assumption) -> Text {
    match assumption {
        Assumption::OutputRepeats { output, input } => {
            text!("{it} gives back the `{input}` that it is called with.", it = expression(output), input = name(input))
        }
        Assumption::OutputIsOutside { module } => {
            text!("That output of {module} is not itself in the loop.", module = address(module))
        }
        Assumption::OnlyEntry { key } => text!("Only the `{key}` entry of that JSON is meant.", key = name(key)),
        Assumption::UsualForm(it) => text!("The {value} has the provider's usual form.", value = read(it)),
        Assumption::OrderIsFree { holder, target } => {
            text!("{holder} can be created before {target} exists.", holder = address(holder), target = address(target))
        }
        Assumption::AliasHasAccess { alias } => {
            text!("{alias} reaches the right account, with the access that is needed.", alias = expression(alias))
        }
        Assumption::Defaults(variables) => text!("You leave {all} at the default.", all = addresses(variables)),
        Assumption::LoopsGoFurther => {
            text!("The loops go further than was guessed. Try this if the first fix leaves a cycle.")
        }
        Assumption::UnseenWaits => text!("The guess is right about the waits that the source does not show."),
        Assumption::GuessedFromNames => text!("What refers to what is a guess from the names and their order."),
        Assumption::OnHiddenLoops => text!("The loops that the error does not show pass through that provider."),
        Assumption::OtherVersionDiffers => text!("Another version lacks the fault."),
        Assumption::CallHasDependsOn { call } => {
            text!("It is depends_on, and not count or for_each, that makes {call} wait.", call = subject(call))
        }
        Assumption::DependsOnNames { module } => {
            text!("It is depends_on, and not a splat or a computed key, that names {module}.", module = address(module))
        }
        Assumption::NamedAsAWhole { module } => {
            text!(
                "{module} is named as a whole: in a depends_on, with a splat or with a computed key.",
                module = address(module)
            )
        }
        Assumption::InPart { holder, targets, .. } if targets.is_empty() => {
            text!("{holder} names itself in an inline rule.", holder = address(holder))
        }
        Assumption::InPart { holder, targets, part } => text!(
            "{holder} refers to {all} in `{part}`, or in a part like it.",
            holder = address(holder),
            all = addresses(targets),
            part = attribute(part)
        ),
    }
}
