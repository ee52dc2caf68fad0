//! The text of an error, from which its kind is told.

use itertools::Itertools;

use super::{name_taken, too_few};
use crate::model::clues::{Diagnostic, Place, Problem};
use crate::terraform::address::Address;

/// What tells the words of a provider from those of a person.
const FROM_AN_API: &str = "googleapi 409 exception statuscode code= error: alreadyexists: tobemanagedviaterraform \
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

    /// Leaves out the excerpt of the source, and what a person wrote under the error.
    pub fn own_words(&self) -> String {
        let is_excerpt =
            |line: &str| line.trim_start().split_once(':').is_some_and(|(it, _)| it.parse::<u32>().is_ok());
        let is_place = |line: &str| line.starts_with("  with ") || line.starts_with("  on ");
        let paragraphs = self.body.split(|line| line.trim().is_empty());
        let mut paragraphs =
            paragraphs.map(|lines| lines.iter().filter(|it| !is_excerpt(it) && !is_place(it)).join(" "));
        let mut words = vec![self.summary.clone(), paragraphs.next().unwrap_or_default()];
        // A summary that gives no reason has it in the first paragraph below.
        if !self.summary.contains(':') {
            words.extend(paragraphs.find(|paragraph| !paragraph.is_empty()));
        }
        words.extend(paragraphs.filter(|paragraph| Squeezed::new(paragraph).is_from_an_api()));
        words.join(" ")
    }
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
