//! Objects that refer to themselves.

use std::convert::Infallible;

use super::cycle::configuration::{self, Assumption, Change, Manual, Remedy};
use super::{Context, Found};
use crate::evidence::{Certainty, Reason};
use crate::graph::{Component, Wait};
use crate::model::config::{Config, ReferenceId};
use crate::rebuild;
use crate::source::Location;
use crate::terraform::address::{Node, Object};

pub type Finding = super::Finding<Node, Cause, Remedy, Assumption>;

#[derive(Clone, Copy)]
pub enum Cause {
    /// It reads one of its own attributes.
    OwnAttribute,
    /// One instance reads another.
    OtherInstance,
    /// A local value reads itself.
    OwnValue,
}

pub fn find(context: &Context) -> Found<Finding, Infallible> {
    let in_source = context.config.into_iter().flat_map(|config| {
        rebuild::self_references(context.graph).into_iter().map(move |(node, id)| in_source(context, config, node, id))
    });
    let mut findings: Vec<Finding> = in_source.collect();
    let in_source = findings.len();
    for reported in &context.clues.self_references {
        let node = Node::parse(&reported.name);
        // Terraform names the block without its module.
        if let Some(known) =
            findings[..in_source].iter_mut().find(|it| it.subject.address.object == node.address.object)
        {
            known.certainty = Certainty::Observed;
            continue;
        }
        let location = reported.at.as_ref().map(|at| Location::reported(&at.file, at.line));
        let mut fix = configuration::for_own_block(context.providers, &node.address, reported.written.as_deref());
        let has_key = matches!(fix.remedy.changes[..], [Change::Manual(Manual::NotOwnInstances { .. })]);
        fix.locations.extend(location.clone());
        let (cause, certainty) = (cause(&node, has_key), Certainty::Observed);
        findings.push(Finding { subject: node, cause, certainty, location, fixes: vec![fix], prevention: None });
    }
    Found { findings, gaps: Vec::new() }
}

/// The block is a cycle of one step, so it gets the fixes of any other.
fn in_source(context: &Context, config: &Config, node: Node, first: ReferenceId) -> Finding {
    let (_, item, reference) = config.reference(first);
    let own = item.references.iter().zip(0..).filter(|(reference, _)| item.is_self_reference(reference));
    let references = own.map(|(_, reference)| ReferenceId { reference, ..first }).collect();
    let wait = Wait { references, ..Wait::new(0, 0, Reason::Reference, Certainty::Derived) };
    Finding {
        fixes: configuration::fixes(context, &Component { nodes: vec![node.clone()], waits: vec![wait] }),
        cause: cause(&node, reference.key.is_some()),
        subject: node,
        certainty: Certainty::Derived,
        location: Some(config.locate(first)),
        prevention: None,
    }
}

fn cause(node: &Node, has_key: bool) -> Cause {
    match node.address.object {
        Object::Local(_) => Cause::OwnValue,
        _ if has_key => Cause::OtherInstance,
        _ => Cause::OwnAttribute,
    }
}
