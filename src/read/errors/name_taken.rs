//! The errors that say that a name is taken.

use super::message::{Message, Squeezed};
use crate::model::clues::{Holder, NameTaken};
use crate::providers::names::named_types;
use crate::terraform::address::Address;

/// Ways of saying it that leave open who has the name.
const TAKEN: &str = "alreadyexist alreadyownedbyyou alreadyownit alreadyownthisbucket alreadytaken thereisalreadya \
                     resourceexistsexception withthesamenameexists nameisalreadyinuse namealreadyinuse \
                     queuenameexists cannotre-useanamethatisstillinuse creationofservicewasnotidempotent \
                     invalidgroup.duplicate invalidkeypair.duplicate invalidpermission.duplicate priorityinuse \
                     duplicateloadbalancername duplicatetargetgroupname duplicatelistener wafduplicateitem";

/// Ways of saying it that also tell who has the name.
const HELD: [(&str, Holder); 3] = [
    (
        "alreadyscheduledfordeletion objectisbeingdeleted queuedeletedrecently becauseitwasusedrecently \
         existingsoft-deleted",
        Holder::DeletedObject,
    ),
    (
        "bucketalreadyexists sharedbyallusers thatnameisnotavailable storageaccountalreadytaken vaultalreadyexists \
         globallyuniqueandisn",
        Holder::OtherAccount,
    ),
    ("renderedmanifestscontaina cannotbeimportedintothecurrentrelease", Holder::ChartObject),
];

const CREATE_OPENINGS: &str = "creating errorcreating failedcreating failedtocreate error,failedtocreate cannotcreate \
                               unabletocreate couldnotcreate";

/// Terraform says the same of workspaces, locks, state and files, and so do the programs that run beside it.
const OTHER_OPENINGS: &str = "workspace\" backend invalidtarget targetgeneratedfile externalprogram deleting \
                              errordeleting invalidvaluefor errorfromserver(";
const OTHER_SUBJECTS: &str = "statelock lockingstate savestate persiststate existingworkspaces workspacenew \
                              provisionererror errorrunningcommand downloadmodule installprovider modulecache \
                              localmoduledirectory conditionfailed thatfilealreadyexists anerroroccurred(";

pub fn read(error: &Message) -> Option<NameTaken> {
    let (summary, text) = (Squeezed::new(&error.summary), Squeezed::new(&error.own_words()));
    let holder = HELD.iter().find(|(phrases, _)| text.has(phrases)).map(|&(_, holder)| holder);
    let is_create = summary.opens(CREATE_OPENINGS) || summary.has("errorcreating");
    let is_of_a_resource = match error.subject() {
        Some(block) => !block.is_value() && block.is_resource() == block.is_managed(),
        None => is_create || text.is_from_an_api() || (summary.has("creat") && summary.has(":")),
    };
    // Deleting a database makes a last snapshot.
    let is_last_snapshot = text.has("snapshotalreadyexists") && !is_create;
    let is_other = is_last_snapshot || summary.opens(OTHER_OPENINGS) || summary.has(OTHER_SUBJECTS);
    let is_taken = (holder.is_some() || text.has(TAKEN)) && is_of_a_resource && !is_other;
    is_taken.then(|| NameTaken { holder, type_name: type_name(&Squeezed::new(&error.text())) })
}

/// Azure's provider names the type. The others describe it in nearly its own words, as in "creating EKS Node Group".
fn type_name(text: &Squeezed) -> Option<String> {
    if let Some((_, rest)) = text.0.split_once("documentationfor\"") {
        let name = rest.split('"').next()?;
        return Address::parse(&format!("{name}.x")).is_resource().then(|| name.to_owned());
    }
    let described = text.0.split_once("creating")?.1;
    let provider = if text.has("googleapi") { "google_" } else { "aws_" };
    let is_described = |type_name: &&str| {
        let Some(words) = type_name.strip_prefix(provider) else { return false };
        let rest = described.strip_prefix(&words.trim_start_matches("compute_").replace('_', ""));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    named_types().find(is_described).map(str::to_owned)
}
