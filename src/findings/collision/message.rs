//! Recognises an error that says that a name is taken. Phrases are in lower case and without spaces, as in codes such
//! as `AlreadyExists`.

use super::cause::Cause;
use crate::findings::neighbours::object_in;
use crate::model::clues::Diagnostic;
use crate::terraform::address::Address;

/// Ways of saying it that leave open who has the name.
const TAKEN: &str = "alreadyexist alreadyownedbyyou alreadyownit alreadyownthisbucket alreadytaken thereisalreadya \
                     resourceexistsexception withthesamenameexists nameisalreadyinuse namealreadyinuse \
                     queuenameexists cannotre-useanamethatisstillinuse creationofservicewasnotidempotent \
                     invalidgroup.duplicate invalidkeypair.duplicate invalidpermission.duplicate priorityinuse \
                     duplicateloadbalancername duplicatetargetgroupname duplicatelistener wafduplicateitem";

/// Ways of saying it that also tell who has the name.
const HELD: [(&str, Cause); 3] = [
    (
        "alreadyscheduledfordeletion objectisbeingdeleted queuedeletedrecently becauseitwasusedrecently \
         existingsoft-deleted",
        Cause::StillDeleting,
    ),
    (
        "bucketalreadyexists sharedbyallusers thatnameisnotavailable storageaccountalreadytaken vaultalreadyexists \
         globallyuniqueandisn",
        Cause::Elsewhere,
    ),
    ("renderedmanifestscontaina cannotbeimportedintothecurrentrelease", Cause::InChart),
];

/// What tells the words of a provider from those of a person.
const FROM_AN_API: &str = "googleapi 409 exception statuscode code= error: alreadyexists: tobemanagedviaterraform \
                           \"alreadyexists )alreadyexists cannotre-use globallyuniqueand";
const CREATE_OPENINGS: &str = "creating errorcreating failedcreating failedtocreate error,failedtocreate cannotcreate \
                               unabletocreate couldnotcreate";

/// Terraform says the same of workspaces, locks, state and files, and so do the programs that run beside it.
const OTHER_OPENINGS: &str = "workspace\" backend invalidtarget targetgeneratedfile externalprogram deleting \
                              errordeleting invalidvaluefor errorfromserver(";
const OTHER_SUBJECTS: &str = "statelock lockingstate savestate persiststate existingworkspaces workspacenew \
                              provisionererror errorrunningcommand downloadmodule installprovider modulecache \
                              localmoduledirectory conditionfailed thatfilealreadyexists anerroroccurred(";

/// An error that says that a name is taken.
pub struct Taken {
    /// Who has it, where the error tells.
    pub by: Option<Cause<'static>>,
}

pub fn read(error: &Diagnostic) -> Option<Taken> {
    let block = error.address.as_deref().map(Address::parse).or_else(|| object_in(error.at.as_ref()?));
    let (summary, text) = (squeezed(&error.summary), own_words(error));
    let by = HELD.iter().find(|(phrases, _)| has(&text, phrases)).map(|&(_, cause)| cause);
    let is_create = opens(&summary, CREATE_OPENINGS) || summary.contains("errorcreating");
    let is_of_a_resource = match &block {
        Some(block) => !block.is_value() && !is_data(block),
        None => is_create || has(&text, FROM_AN_API) || (summary.contains("creat") && summary.contains(':')),
    };
    // Deleting a database makes a last snapshot.
    let is_last_snapshot = text.contains("snapshotalreadyexists") && !is_create;
    let is_other = is_last_snapshot || opens(&summary, OTHER_OPENINGS) || has(&summary, OTHER_SUBJECTS);
    ((by.is_some() || has(&text, TAKEN)) && is_of_a_resource && !is_other).then_some(Taken { by })
}

/// Leaves out the excerpt of the source, and what a person wrote under the error.
fn own_words(error: &Diagnostic) -> String {
    let is_excerpt = |line: &str| line.trim_start().split_once(':').is_some_and(|(it, _)| it.parse::<u32>().is_ok());
    let is_place =
        |line: &str| ["with ", "on "].iter().any(|word| line.strip_prefix("  ").is_some_and(|it| it.starts_with(word)));
    let mut paragraphs = error.body.split(|line| line.trim().is_empty()).map(|lines| -> String {
        lines.iter().filter(|line| !is_excerpt(line) && !is_place(line)).map(|line| squeezed(line)).collect()
    });
    let mut text = squeezed(&error.summary) + &paragraphs.next().unwrap_or_default();
    // A summary that gives no reason has it in the first paragraph below.
    if !error.summary.contains(':') {
        text.extend(paragraphs.find(|paragraph| !paragraph.is_empty()));
    }
    text.extend(paragraphs.filter(|paragraph| has(paragraph, FROM_AN_API)));
    text
}

fn has(text: &str, phrases: &str) -> bool {
    phrases.split(' ').any(|phrase| text.contains(phrase))
}

fn opens(text: &str, phrases: &str) -> bool {
    phrases.split(' ').any(|phrase| text.starts_with(phrase))
}

fn is_data(block: &Address) -> bool {
    block.is_resource() && !block.is_managed()
}

pub fn squeezed(text: &str) -> String {
    text.chars().filter(|character| !character.is_whitespace()).flat_map(char::to_lowercase).collect()
}
