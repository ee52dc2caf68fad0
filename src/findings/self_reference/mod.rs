//! Objects that refer to themselves.

mod fixes;

use std::convert::Infallible;

use super::cycle::configuration::{Assumption, Remedy};
use super::{Context, Found};
use crate::evidence::Certainty;
use crate::rebuild;
use crate::source::Location;
use crate::terraform::address::Node;

pub type Finding = super::Finding<Node, (), Remedy, Assumption>;

pub fn find(context: &Context) -> Found<Finding, Infallible> {
    let in_source = context.config.into_iter().flat_map(|config| {
        rebuild::self_references(context.graph)
            .into_iter()
            .map(|(node, id)| (node, Some(config.locate(id)), Certainty::Derived))
    });
    let mut found: Vec<(Node, Option<Location>, Certainty)> = in_source.collect();
    let in_source = found.len();
    for reported in &context.clues.self_references {
        let node = Node::parse(&reported.name);
        // Terraform names the block without its module.
        match found[..in_source].iter_mut().find(|(known, ..)| known.address.object == node.address.object) {
            Some((.., certainty)) => *certainty = Certainty::Observed,
            None => found.push((node, None, Certainty::Observed)),
        }
    }
    let finding = |(node, location, certainty): (Node, _, _)| Finding {
        fixes: fixes::for_self_reference(&node, context.config, context.release()),
        subject: node,
        cause: (),
        certainty,
        location,
        prevention: None,
    };
    Found { findings: found.into_iter().map(finding).collect(), gaps: Vec::new() }
}
