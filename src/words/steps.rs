//! Plain words for steps.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::lists::number;
use super::{Worded, address, count, expression, joined, listed, name, text};
use crate::report::{Address, Mode, ModuleStep, Node, Object, Phase, Piece, Text, Waits};
use crate::terraform::address::provider_type;

/// A shared name such as `this` costs less to repeat than to explain.
const SHORTEST_NAME_SAID_ONCE: usize = 10;

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    CreateOrUpdate,
    Destroy,
    DestroyOld,
    Forget,
    Replace,
    Read,
    Configure,
    CleanUp,
    Validate,
    Start,
    End,
    Close,
    Expand,
    /// A block that is only evaluated.
    Block,
    /// A variable, local value or output.
    Value,
    /// Several steps in one.
    Folded,
}

/// What a step does, as far as a picture tells steps apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Create,
    Destroy,
    Block,
    Wiring,
    Folded,
}

impl Action {
    /// Its verb, the same as a noun, and its role.
    fn words(self) -> (&'static str, &'static str, Role) {
        match self {
            Action::Create => ("create", "the creation of", Role::Create),
            Action::CreateOrUpdate => ("create or update", "the change to", Role::Create),
            Action::Destroy => ("destroy", "the destruction of", Role::Destroy),
            Action::DestroyOld => ("destroy the old", "the destruction of the old", Role::Destroy),
            Action::Forget => ("forget", "the forgetting of", Role::Destroy),
            Action::Replace => ("replace", "the replacement of", Role::Destroy),
            Action::Read => ("read", "the reading of", Role::Block),
            Action::Configure => ("configure", "the configuration of", Role::Block),
            Action::CleanUp => ("clean up", "the clean-up of", Role::Wiring),
            Action::Validate => ("validate", "the validation of", Role::Wiring),
            Action::Start => ("start of", "the start of", Role::Wiring),
            Action::End => ("end of", "the end of", Role::Wiring),
            Action::Close => ("close", "the closing of", Role::Wiring),
            Action::Expand => ("evaluate", "the evaluation of", Role::Wiring),
            Action::Block => ("", "", Role::Block),
            Action::Value => ("", "", Role::Wiring),
            Action::Folded => ("", "", Role::Folded),
        }
    }
}

/// A step as a person would say it.
#[derive(Clone, Debug)]
pub struct Label {
    pub action: Action,
    pub name: Text,
    /// Such as "deposed 630f0acb".
    pub aside: Option<Text>,
}

impl Label {
    pub fn new(action: Action, name: Text) -> Label {
        Label { action, name, aside: None }
    }

    pub fn role(&self) -> Role {
        self.action.words().2
    }

    /// Such as "destroy the old"; often empty.
    pub fn verb(&self) -> &'static str {
        self.action.words().0
    }

    /// The step as the subject or object of a sentence.
    pub fn noun(&self) -> Text {
        self.after(self.action.words().1)
    }

    /// The label inside a sentence.
    pub fn cited(&self) -> Text {
        if self.verb().is_empty() { self.text() } else { text!("\"{step}\"", step = self) }
    }

    fn after(&self, words: &'static str) -> Text {
        let aside = self.aside.as_ref().map(|aside| text!("({aside})", aside));
        joined([&words.text(), &self.name, &aside.unwrap_or_default()], " ")
    }
}

impl Worded for Label {
    fn add_to(&self, text: &mut Text, _: Piece) {
        text.append(&self.after(self.verb()));
    }
}

/// Names the steps of one graph.
pub struct Labels<'a> {
    pub waits: Waits<'a>,
    /// Instances that are both made and destroyed.
    replaced: FxHashSet<&'a Address>,
    shared_module: &'a [ModuleStep],
    shared_name: Option<&'a str>,
    shortens_providers: bool,
}

impl<'a> Labels<'a> {
    /// Labels with whole addresses, which can stand alone.
    pub fn full(waits: Waits<'a>) -> Labels<'a> {
        Labels { waits, replaced: replaced(waits), shared_module: &[], shared_name: None, shortens_providers: false }
    }

    /// Labels without what every step shares. [`Labels::scope`] says that once.
    pub fn short(waits: Waits<'a>) -> Labels<'a> {
        Labels {
            shared_module: shared_module(waits.nodes.iter()),
            shared_name: shared_name(waits.nodes),
            shortens_providers: has_distinct_providers(waits.nodes),
            ..Labels::full(waits)
        }
    }

    /// Such as "9 steps in module.eks, all named workers".
    pub fn scope(&self) -> Text {
        let module = (!self.shared_module.is_empty()).then(|| text!(" in {path}", path = module(self.shared_module)));
        let named = self.shared_name.map(|shared| text!(", all named {shared}", shared = name(shared)));
        text!("{steps}{module}{named}", steps = count(self.waits.nodes.len(), "step"), module, named)
    }

    /// A sentence in which resources that all share one name are spelled as the labels spell them.
    pub fn shortened(&self, sentence: &Text) -> Text {
        let Some(shared) = self.shared_name else { return sentence.clone() };
        sentence.map(|piece, text| match (piece == Piece::Address).then(|| Address::parse(text)) {
            Some(address) if matches!(&address.object, Object::Resource { name, .. } if name == shared) => {
                self.name(&address).to_string().into()
            }
            _ => text.into(),
        })
    }

    pub fn node(&self, node: u32) -> &'a Node {
        &self.waits.nodes[node as usize]
    }

    /// The label of the node with that index.
    pub fn step(&self, node: u32) -> Label {
        let node = self.node(node);
        let aside = match &node.phase {
            Phase::DestroyDeposed(key) if key != Phase::UNDRAWN_KEY => Some(text!("deposed {key}", key = name(key))),
            Phase::Orphan => Some("no longer configured".text()),
            Phase::Other(suffix) => Some(expression(suffix)),
            _ => None,
        };
        Label { action: self.action(node), name: self.name(&node.address), aside }
    }

    /// One label for several steps, by what they have in common.
    pub fn group(&self, members: &[u32]) -> Label {
        let nodes = || members.iter().map(|&member| self.node(member));
        let (first, amount) = (self.node(members[0]), members.len());
        if amount == 1 {
            return self.step(members[0]);
        } else if nodes().all(|node| node.is_like(first)) {
            let action = nodes().map(|node| self.action(node)).all_equal_value();
            let action =
                action.unwrap_or(if first.phase.destroys() { Action::Destroy } else { Action::CreateOrUpdate });
            let key = |node: &Node| {
                let old = match (&node.phase, self.action(node)) {
                    (Phase::DestroyDeposed(_), _) => "the deposed ",
                    (_, Action::DestroyOld) if action == Action::Destroy => "the old ",
                    _ => "",
                };
                let key = node.address.key.as_ref().filter(|_| node.address.module == first.address.module)?;
                Some(text!("{old}{key}", old, key = expression(key)))
            };
            let keys =
                nodes().map(key).collect::<Option<Vec<_>>>().filter(|keys| keys.len() <= 3 && keys.iter().all_unique());
            let aside = keys.map_or_else(|| count(amount, "instance"), listed);
            return Label { action, name: self.name(&first.address.without_keys()), aside: Some(aside) };
        }
        let noun = nodes().map(|node| self.noun_for(node)).all_equal_value().unwrap_or("step");
        let calls = nodes().map(|node| node.address.module.as_slice());
        let calls = calls.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a.name == b.name).count()]);
        let inside = module(calls.unwrap_or_default()).without_keys();
        let is_inside = inside.module.len() > self.shared_module.len();
        let place = is_inside.then(|| text!(" in {path}", path = self.name(&inside)));
        Label::new(Action::Folded, text!("{steps}{place}", steps = count(amount, noun), place))
    }

    /// What a step counts as in a group. Steps with one noun are folded together.
    pub fn noun_for(&self, node: &Node) -> &'static str {
        match &node.address.object {
            _ if node.phase.destroys() => "destroy",
            Object::Resource { mode: Mode::Data, .. } => "data source",
            Object::Resource { .. } if self.waits.at_apply && node.is_change() => "change",
            Object::Resource { .. } => "resource",
            Object::Variable(_) => "variable",
            Object::Local(_) => "local value",
            Object::Output(_) => "output",
            _ => "step",
        }
    }

    fn action(&self, node: &Node) -> Action {
        let address = &node.address;
        let (is_module, applies) = (address.object == Object::Module, self.waits.at_apply);
        let is_data = matches!(address.object, Object::Resource { mode: Mode::Data, .. });
        match node.phase {
            Phase::DestroyDeposed(_) => Action::DestroyOld,
            Phase::Destroy if self.replaced.contains(address) => Action::DestroyOld,
            Phase::Destroy => Action::Destroy,
            Phase::Forget => Action::Forget,
            Phase::CleanUp => Action::CleanUp,
            Phase::Validation => Action::Validate,
            Phase::Expand if is_module => Action::Start,
            Phase::Close if is_module => Action::End,
            Phase::Close => Action::Close,
            Phase::Expand if applies && address.is_resource() => Action::Expand,
            Phase::Plain if applies && self.replaced.contains(address) => Action::Create,
            Phase::Plain if applies && address.is_managed() => Action::CreateOrUpdate,
            Phase::Plain if applies && is_data => Action::Read,
            _ if address.is_provider() => Action::Configure,
            _ if is_module || address.is_value() => Action::Value,
            _ => Action::Block,
        }
    }

    pub fn name(&self, whole: &Address) -> Text {
        let object = match &whole.object {
            Object::Resource { mode, type_name, .. } if self.shared_name.is_some() => {
                Object::Opaque(format!("{}{type_name}", mode.prefix()))
            }
            Object::Provider { source, alias } if self.shortens_providers => {
                Object::Provider { source: provider_type(source).to_owned(), alias: alias.clone() }
            }
            other => other.clone(),
        };
        let is_inside = whole.module.len() >= self.shared_module.len() + usize::from(object == Object::Module);
        let shared = if is_inside { self.shared_module.len() } else { 0 };
        address(Address { module: whole.module[shared..].to_vec(), object, key: whole.key.clone() })
    }
}

/// What the steps in one row of a loop have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Values,
    Instances,
    Nothing,
}

/// The label for a run of steps that each wait for the next, and the same as a sentence.
pub fn run(amount: usize, likeness: Likeness, [first, last, awaited]: [Label; 3]) -> (Label, Text) {
    let noun = match likeness {
        Likeness::Values => "value",
        Likeness::Instances => "like step",
        Likeness::Nothing => "more step",
    };
    let steps = count(amount, noun);
    let sentence = text!(
        "{steps} wait each for the next, from {first} to {last}, which waits for {awaited}.",
        steps,
        first,
        last,
        awaited = awaited.noun()
    );
    (Label::new(Action::Folded, text!("{steps}: {first} … {last}", steps, first, last)), sentence)
}

pub fn more_changes(amount: usize) -> Label {
    Label::new(Action::Folded, count(amount, "more change"))
}

/// Such as "and 11 like it", for `amount` in all.
pub fn and_its_like(amount: usize) -> Option<Text> {
    (amount > 1).then(|| text!("and {others} like it", others = number(amount - 1)))
}

fn module(calls: &[ModuleStep]) -> Address {
    Address { module: calls.to_vec(), object: Object::Module, key: None }
}

/// The module that holds a step.
pub fn module_of(labels: &Labels, node: u32) -> Text {
    match &labels.node(node).address.module[..] {
        [] => "the root module".text(),
        calls => labels.name(&module(calls)),
    }
}

/// Whether the last part of each provider's source is enough to tell it from the others.
fn has_distinct_providers(nodes: &[Node]) -> bool {
    let sources = nodes.iter().filter_map(|node| match &node.address.object {
        Object::Provider { source, .. } => Some(source),
        _ => None,
    });
    sources.unique().map(|source| provider_type(source)).all_unique()
}

fn replaced(waits: Waits<'_>) -> FxHashSet<&Address> {
    let ends_replacement =
        |node: &&Node| node.phase == Phase::Destroy || (node.phase.destroys() && !waits.has_leftovers);
    let destroyed: FxHashSet<_> = waits.nodes.iter().filter(ends_replacement).map(|node| &node.address).collect();
    let made = waits.nodes.iter().filter(|node| node.phase == Phase::Plain && node.address.is_managed());
    made.map(|node| &node.address).filter(|address| destroyed.contains(address)).collect()
}

fn shared_module<'a>(nodes: impl Iterator<Item = &'a Node>) -> &'a [ModuleStep] {
    let modules = nodes.map(|node| node.address.module.as_slice());
    modules.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]).unwrap_or_default()
}

fn shared_name(nodes: &[Node]) -> Option<&str> {
    fn name(node: &Node) -> Option<&str> {
        match &node.address.object {
            Object::Resource { name, .. } => Some(name),
            _ => None,
        }
    }
    let first = name(nodes.first()?).filter(|name| name.len() >= SHORTEST_NAME_SAID_ONCE)?;
    nodes.iter().all(|node| name(node) == Some(first)).then_some(first)
}
