//! Names the cause of a cycle, and tells what happened.

use crate::evidence::Certainty;
use crate::graph::{self, Component};
use crate::terraform::address::{Address, Node};
use crate::untyped::Cause;

pub struct Diagnosis {
    pub cause: Option<Cause>,
    pub certainty: Certainty,
    pub headline: String,
    pub explanation: Vec<String>,
    pub fixed_in: Option<String>,
}

impl Diagnosis {
    /// `claim` becomes the headline, after "probably" if it is a guess.
    pub fn new(cause: Cause, certainty: Certainty, claim: &str, explanation: String) -> Diagnosis {
        let certainty = certainty.min(Certainty::Derived);
        let headline = if certainty == Certainty::Inferred { format!("probably {claim}") } else { claim.to_owned() };
        Diagnosis { cause: Some(cause), certainty, headline, explanation: vec![explanation], fixed_in: None }
    }

    /// Names that a paste lost could show a cause that comes first.
    pub fn allow_for_missing_names(&mut self) {
        if self.certainty > Certainty::Inferred && self.cause != Some(Cause::ProviderDependency) {
            self.certainty = Certainty::Inferred;
            self.headline.insert_str(0, "probably ");
        }
    }

    pub fn unknown(headline: &str, explanation: &str) -> Diagnosis {
        let (headline, explanation) = (headline.to_owned(), vec![explanation.to_owned()]);
        Diagnosis { cause: None, certainty: Certainty::Inferred, headline, explanation, fixed_in: None }
    }
}

pub fn between_units(component: &Component) -> Diagnosis {
    let claim = match &component.nodes[..] {
        [unit] => format!("the Terragrunt unit {} depends on itself", unit.name),
        units => format!("{} Terragrunt units depend on each other", units.len()),
    };
    let explanation = "Terragrunt runs a unit after those that it depends on, so none of these can go first.";
    Diagnosis::new(Cause::Other, Certainty::Derived, &claim, explanation.to_owned())
}

/// A conclusion is as certain as the weakest wait.
pub fn weakest(component: &Component) -> Certainty {
    component.waits.iter().map(|wait| wait.certainty).min().unwrap_or(Certainty::Inferred)
}

/// Only a paste that is cut off leaves steps that are on no loop.
pub fn has_holes(component: &Component) -> bool {
    !graph::is_one_component(component.nodes.len(), &component.waits)
}

pub fn provider(component: &Component) -> Option<&Node> {
    component.nodes.iter().find(|node| node.address.is_provider())
}

/// Such as "the kubernetes provider".
pub fn provider_in_words(provider: &Address) -> String {
    match &provider.object {
        crate::terraform::address::Object::Provider { source, alias } => {
            let alias = alias.iter().map(|alias| format!(".{alias}")).collect::<String>();
            format!("the {}{alias} provider", crate::terraform::address::provider_type(source))
        }
        _ => "a provider".to_owned(),
    }
}
