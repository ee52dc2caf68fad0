//! Objects that refer to themselves.

mod fixes;

use super::Context;
use crate::evidence::Certainty;
use crate::rebuild;
use crate::terraform::address::Node;
use crate::untyped::{Code, Detail, Finding, Location};

pub fn find(context: &Context) -> Vec<Finding> {
    let in_source = context.config.into_iter().flat_map(|config| {
        rebuild::self_references(config)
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
        code: Code::SelfReference,
        headline: format!("{} refers to itself", node.name),
        explanation: vec![
            "Its value would be needed to work out that same value, so it can never be known.".to_owned(),
        ],
        certainty,
        root: None,
        location,
        fixes: fixes::for_self_reference(&node, context.config),
        prevention: None,
        detail: Detail::SelfReference(node),
    };
    found.into_iter().map(finding).collect()
}
