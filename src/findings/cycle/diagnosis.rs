//! TRANSITION: a cause whose sentences are still plain strings.

pub use super::{has_holes, provider, weakest};
use crate::evidence::Certainty;
use crate::findings;
use crate::untyped::{Address, Cause, Fix};

pub struct Diagnosis {
    pub cause: Option<Cause>,
    pub certainty: Certainty,
    pub headline: String,
    pub explanation: Vec<String>,
    pub fixed_in: Option<String>,
}

impl Diagnosis {
    pub fn new(cause: Cause, certainty: Certainty, claim: &str, explanation: String) -> Diagnosis {
        let headline = claim.to_owned();
        Diagnosis { cause: Some(cause), certainty, headline, explanation: vec![explanation], fixed_in: None }
    }

    pub fn unknown(headline: &str, explanation: &str) -> Diagnosis {
        let (headline, explanation) = (headline.to_owned(), vec![explanation.to_owned()]);
        Diagnosis { cause: None, certainty: Certainty::Inferred, headline, explanation, fixed_in: None }
    }
}

pub type Finding<Subject> = findings::Finding<Subject, Diagnosis, Fix, ()>;

pub fn finding<S>(subject: S, cause: Diagnosis, fixes: Vec<Fix>, prevention: Option<Fix>) -> Finding<S> {
    let typed = |fix: Fix| findings::Fix { locations: fix.locations.clone(), ..findings::Fix::new(fix) };
    let (fixes, prevention) = (fixes.into_iter().map(typed).collect(), prevention.map(typed));
    Finding { subject, certainty: cause.certainty, cause, location: None, fixes, prevention }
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
