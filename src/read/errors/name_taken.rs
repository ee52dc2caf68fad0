//! The errors that say that a name is taken.

use super::message::{Message, Squeezed};
use crate::model::clues::{Holder, NameTaken};
use crate::terraform::address::Address;

/// Ways of saying it that leave open who has the name.
const TAKEN: &str = "alreadyexist alreadyownedbyyou alreadyownit alreadyownthisbucket alreadytaken thereisalreadya \
                     resourceexistsexception withthesamenameexists nameisalreadyinuse namealreadyinuse \
                     queuenameexists cannotre-useanamethatisstillinuse creationofservicewasnotidempotent \
                     invalidgroup.duplicate invalidkeypair.duplicate invalidpermission.duplicate priorityinuse \
                     duplicateloadbalancername duplicatetargetgroupname duplicatelistener wafduplicateitem \
                     alreadybeentaken uniqueness_error duplicatekeyvalueviolates duplicateentry duplicatename \
                     duplicateresourceexception duplicaterecord nameconflict existswithsame existswiththesame";
/// Ways of saying it that count only near a word for a name.
const HELD_OR_REPEATED: &str = "alreadyinuse alreadyused alreadybeingused alreadybeenused alreadyregistered \
                                alreadypresent alreadydefined alreadyclaimed alreadyhave alreadyhas istaken \
                                mustbeunique notunique duplicate isnotavailable isunavailable";
const NAMES: &str = "name path email login domain alias slug title identifier";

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
    // Terraform says much the same of blocks and keys, but without the address of a resource.
    let is_loosely_taken = (is_create || error.address.is_some()) && has_taken_name(&text);
    let is_taken = (holder.is_some() || text.has(TAKEN) || is_loosely_taken) && is_of_a_resource && !is_other;
    is_taken.then(|| NameTaken { holder, type_name: type_name(error) })
}

/// Azure's provider names the type. The others describe it.
fn type_name(error: &Message) -> Option<String> {
    let text = Squeezed::new(&error.text());
    let named = text.0.split_once("documentationfor\"").and_then(|(_, rest)| rest.split('"').next());
    let named = named.filter(|name| Address::parse(&format!("{name}.x")).is_resource());
    named.map(str::to_owned).or_else(|| error.described_type("creating "))
}

/// Whether it says of a name, or the like, that it is in use or must be unique. The same is said of addresses, ports
/// and disks, which no import or new name would help.
fn has_taken_name(text: &Squeezed) -> bool {
    const NEAR: usize = 100;
    let mut places = HELD_OR_REPEATED.split(' ').flat_map(|phrase| text.0.match_indices(phrase));
    places.any(|(at, phrase)| {
        let near =
            text.0.floor_char_boundary(at.saturating_sub(NEAR))..text.0.ceil_char_boundary(at + phrase.len() + 30);
        Squeezed(text.0[near].to_owned()).has(NAMES)
    })
}
