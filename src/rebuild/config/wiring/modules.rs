//! The arcs to the start of each module and from its end.

use super::{END, START, Wiring};
use crate::model::config::ItemKind;
use crate::rebuild::config::{Kind, Vertex};
use crate::terraform::structure::{self, Nesting, Part};

impl Wiring<'_> {
    pub(super) fn add_module_arcs(&mut self) {
        for vertex in 0..self.graph.vertices.len() as u32 {
            let call = self.graph.vertices[vertex as usize].call;
            let Some(part) = self.part(vertex).filter(|_| call != 0) else { continue };
            self.add_structural(vertex, part, self.at(call, START), Part::Start, Nesting::Same);
            if part == Part::Member {
                self.add_structural(self.at(call, END), Part::End, vertex, part, Nesting::Same);
                continue;
            }
            let callers = std::iter::successors(Some(call), |&call| Some(self.config.calls[call as usize].caller?.0));
            let callers: Vec<u32> = callers.skip(1).filter(|&caller| caller != 0).collect();
            for &caller in &callers {
                self.add_structural(self.at(caller, END), Part::End, vertex, part, Nesting::Descendant);
            }
            if let Some(&parent) = callers.first() {
                self.add_structural(vertex, part, self.at(parent, START), Part::Start, Nesting::Parent);
            }
        }
    }

    fn add_structural(&mut self, from: u32, waiter: Part, to: u32, awaited: Part, nesting: Nesting) {
        if let Some(reason) = structure::of_modules(self.release, waiter, awaited, nesting) {
            self.connect(from, to, reason, None, false);
        }
    }

    /// `None` for what Terraform makes no node of.
    fn part(&self, vertex: u32) -> Option<Part> {
        match self.graph.vertices[vertex as usize] {
            Vertex { kind: Kind::Start, .. } => Some(Part::Start),
            Vertex { kind: Kind::End, .. } => Some(Part::End),
            Vertex { kind: Kind::Trigger { .. }, .. } => None,
            Vertex { kind: Kind::Item(item), call } => match self.config.module(call)?.items[item as usize].kind {
                ItemKind::Call(_) | ItemKind::Import { .. } => None,
                ItemKind::Provider { .. } => self.providers.is_used(vertex).then_some(Part::Member),
                _ => Some(Part::Member),
            },
            _ => Some(Part::Member),
        }
    }
}
