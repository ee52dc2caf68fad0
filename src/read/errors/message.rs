//! The text of an error, from which its kind is told.

use itertools::Itertools;

use super::{in_use, name_taken, too_few};
use crate::model::clues::{Diagnostic, Place, Problem};
use crate::providers::Providers;
use crate::terraform::address::Address;

/// What tells the words of a provider from those of a person.
const FROM_AN_API: &str = "googleapi 409 exception statuscode code= \"code\": error: alreadyexists: tobemanagedviaterraform \
                           \"alreadyexists )alreadyexists cannotre-use globallyuniqueand";

pub struct Message {
    /// What follows `Error: `, with wrapped lines joined.
    pub summary: String,
    /// The lines after it, without box or prefix, as plain output has them.
    pub body: Vec<String>,
    pub address: Option<Address>,
    pub at: Option<Place>,
}

/// Text in lower case and without spaces, in which "already exists" and `AlreadyExists` read the same, however they
/// were wrapped. Phrases are written that way too, with a space between one and the next.
pub struct Squeezed(pub String);

impl Message {
    pub fn into_diagnostic(self, input: &str) -> Diagnostic {
        let problem = name_taken::read(&self).map(Problem::NameTaken);
        let problem = problem.or_else(|| in_use::read(&self).map(Problem::InUse));
        let problem = problem.or_else(|| too_few::read(&self).map(Problem::TooFewInstances));
        let Message { address, at, .. } = self;
        Diagnostic { input: input.to_owned(), address, at, problem: problem.unwrap_or(Problem::Other) }
    }

    /// The block or instance that it is about.
    pub fn subject(&self) -> Option<&Address> {
        self.address.as_ref().or_else(|| self.at.as_ref()?.block.as_ref())
    }

    /// All of it, with one space between words.
    pub fn text(&self) -> String {
        [&self.summary].into_iter().chain(&self.body).flat_map(|line| line.split_whitespace()).join(" ")
    }

    /// The type that follows a verb in nearly the provider's own words, as in "creating EKS Node Group".
    pub fn described_type(&self, verb: &str) -> Option<String> {
        let (text, providers) = (self.text().to_lowercase(), Providers::default());
        let words = text.split_once(verb)?.1.split(|c: char| !c.is_ascii_alphanumeric() && c != ' ').next()?;
        let words = words.split_whitespace().take(6).collect_vec();
        let prefixes: &[&str] = match Squeezed::new(&text) {
            text if text.has("googleapi") => &["google_", "google_compute_"],
            text if text.has("/subscriptions/ resourcegroup") => &["azurerm_"],
            _ => &["aws_"],
        };
        // The name of the object may follow, and that of the service may stand before.
        let ranges = (1..=words.len()).rev().flat_map(|end| (0..end.min(2)).map(move |start| start..end));
        let is_named = |name: &str, kind: &str| {
            let rest = prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix));
            rest.into_iter().any(|rest| rest.replace('_', "").trim_start_matches("lb") == kind)
        };
        let known = ranges
            .map(|range| words[range].concat())
            .find_map(|kind| providers.named_types().chain(providers.held_types()).find(|name| is_named(name, &kind)));
        known.map(str::to_owned)
    }

    /// The lines of source that it quotes.
    pub fn excerpt(&self) -> impl Iterator<Item = &String> {
        self.body.iter().filter(|line| is_excerpt(line))
    }

    /// Leaves out the excerpt of the source, and what a person wrote under the error.
    pub fn own_words(&self) -> String {
        let is_place = |line: &str| line.starts_with("  with ") || line.starts_with("  on ");
        let paragraphs = self.body.split(|line| line.trim().is_empty());
        let mut paragraphs =
            paragraphs.map(|lines| lines.iter().filter(|it| !is_excerpt(it) && !is_place(it)).join(" "));
        let mut words = vec![self.summary.clone(), paragraphs.next().unwrap_or_default()];
        // A summary that gives no reason has it in the first paragraph below.
        if self.address.is_some() && self.at.is_some() {
            // Terraform puts the place of a provider's error after the summary, however many paragraphs that has.
            let before_place = self.body.iter().take_while(|line| !is_place(line)).filter(|line| !line.is_empty());
            words.extend(before_place.cloned());
        }
        if !self.summary.contains(':') {
            words.extend(paragraphs.find(|paragraph| !paragraph.is_empty()));
        }
        words.extend(paragraphs.filter(|paragraph| Squeezed::new(paragraph).is_from_an_api()));
        words.join(" ")
    }
}

fn is_excerpt(line: &str) -> bool {
    line.trim_start().split_once(':').is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

impl Squeezed {
    pub fn new(text: &str) -> Squeezed {
        Squeezed(text.chars().filter(|character| !character.is_whitespace()).flat_map(char::to_lowercase).collect())
    }

    pub fn has(&self, phrases: &str) -> bool {
        phrases.split(' ').any(|phrase| self.0.contains(phrase))
    }

    pub fn opens(&self, phrases: &str) -> bool {
        phrases.split(' ').any(|phrase| self.0.starts_with(phrase))
    }

    pub fn is_from_an_api(&self) -> bool {
        self.has(FROM_AN_API)
    }
}
