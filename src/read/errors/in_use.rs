//! The errors that refuse a destroy, as something still uses the object.

use super::message::{Message, Squeezed};
use crate::model::clues::InUse;
use crate::model::plan::Hidden;

/// Ways of saying it that only a delete gets.
const REFUSED: &str = "dependencyviolation hasadependentobject hasdependenciesandcannot deleteconflict \
                       someobjectsdependonit otherobjectsdependonit isreferencedin isreferencedbyoneormore \
                       ispartofthefollowingcomposite wafassociateditem resourceinusebyanotherresource";
/// Ways of saying it that a create gets too, of a name or an address.
const USED: &str = "inuse beingused stillused isusedby areusedby isusedin isusedas stillusing currentlyused \
                    referencedby referencedin referencedfrom stillreferenced beingreferenced hasreferences \
                    isattachedto stillattached currentlyattached mustbedetached detachitfirst stillallocated \
                    isassociatedwith stillassociated currentlyassociated stillassigned isassignedto currentlyassigned \
                    stillmembersof hasdependent hasdependenc dependonit dependsonit dependonthis \
                    violatesforeignkey stillhasactive hasactive stillconnected stillbound isusing foundexisting";
const DELETING: &str = "delet destroy remov drop terminat";
const CHANGING: &str = "creat updat modif writ attaching associating putting patch";
/// The same is said of files, ports and locks, by Terraform and by the programs that run beside it.
const OTHER: &str = "anotherprocess bind: statelock lockingstate provisionererror errorrunningcommand workspace\" \
                     installprovider downloadmodule anerroroccurred( errorfromserver( prevent_destroy";
/// The object is only busy, and the same delete will go through later.
const BUSY: &str = "isbeingupdated isbeingcreated isbeingmodified anotheroperationinprogress \
                    insteadinstate stateupdating statecreating";

pub fn read(error: &Message) -> Option<InUse> {
    let words = error.own_words();
    let text = Squeezed::new(&words);
    // What the provider was doing comes first: the rest may name a delete as the way out of another failure.
    let steps = error.summary.split(": ").filter(|part| !part.contains('.') || part.contains(' '));
    let mut steps = steps.map(|part| Squeezed::new(&part.split(' ').take(6).collect::<String>()));
    let step = steps.find(|step| step.has(DELETING) || step.has(CHANGING));
    let first =
        |verbs: &str| verbs.split(' ').filter_map(|verb| step.as_ref()?.0.find(verb)).min().unwrap_or(usize::MAX);
    let (is_change, is_delete) = (first(CHANGING) < first(DELETING), first(DELETING) < first(CHANGING));
    // A create or update has a place in the configuration, and a destroy has none.
    let may_be_delete = error.at.is_none() && !text.has("alreadyinuse");
    let says_delete = is_delete || (!is_change && text.has("bedeleted cannotdelete can'tdelete notdelete beremoved"));
    let is_only_in_use =
        may_be_delete && !is_change && Squeezed::new(&error.summary).has("isinuse stillinuse resourceinuse");
    let is_refused = (says_delete && text.has(USED)) || is_only_in_use || (!is_change && text.has(REFUSED));
    let is_of_a_resource = error.subject().is_none_or(|block| block.is_managed() || !block.is_value());
    (is_refused && is_of_a_resource && !text.has(OTHER) && !text.has(BUSY)).then(|| InUse {
        type_name: error.described_type("deleting ").or_else(|| error.described_type("delete ")),
        is_deposed: error.summary.contains(" (deposed"),
        text: Hidden::new(&words),
    })
}
