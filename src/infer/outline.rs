//! Sorts the names of a cycle into modules, blocks and instances.

use rustc_hash::FxHashMap;

use crate::terraform::address::{Address, Mode, Node, Object, Phase};

/// What kind of thing a block is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Resource,
    /// A data source, or another resource that is not managed.
    Data,
    Variable,
    /// A variable's `validation` blocks.
    Validation,
    Local,
    Output,
    Provider,
    /// `module.m (expand)`
    Start,
    /// `module.m (close)`
    End,
    /// A step whose rules are not known.
    Opaque,
}

impl Role {
    fn of(node: &Node) -> Role {
        let evaluates = matches!(node.phase, Phase::Plain | Phase::Expand);
        match (&node.address.object, &node.phase) {
            (Object::Resource { mode, .. }, phase) if evaluates || phase.destroys() || *phase == Phase::Orphan => {
                if *mode == Mode::Managed {
                    Role::Resource
                } else {
                    Role::Data
                }
            }
            (Object::Variable(_), Phase::Validation) => Role::Validation,
            (Object::Variable(_), _) if evaluates => Role::Variable,
            (Object::Local(_), _) if evaluates => Role::Local,
            (Object::Output(_), _) if evaluates => Role::Output,
            (Object::Provider { .. }, Phase::Plain) => Role::Provider,
            (Object::Module, Phase::Expand) => Role::Start,
            (Object::Module, Phase::Close) => Role::End,
            _ => Role::Opaque,
        }
    }

    pub fn is_resource(self) -> bool {
        matches!(self, Role::Resource | Role::Data)
    }
}

/// The nodes that stand for one declaration.
pub struct Block<'a> {
    pub role: Role,
    pub object: &'a Object,
    pub module: usize,
    /// The module whose names its expressions use.
    pub looks_in: Option<usize>,
    /// The module whose expressions can name it.
    pub seen_in: Option<usize>,
    /// A variable's validation, or a validation's variable. To name one is to name both.
    pub twin: Option<usize>,
    pub nodes: Vec<u32>,
}

/// A module call, whatever its keys. The lists hold blocks.
#[derive(Default)]
pub struct Module {
    pub parent: Option<usize>,
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub outputs: Vec<usize>,
    /// What its expressions can name.
    pub visible: Vec<usize>,
}

pub struct Outline<'a> {
    pub nodes: &'a [Node],
    pub blocks: Vec<Block<'a>>,
    /// The root module is the first.
    pub modules: Vec<Module>,
    /// The nodes that share each address, keys included.
    pub instances: Vec<Vec<u32>>,
    block_of: Vec<usize>,
    instance_of: Vec<usize>,
}

impl<'a> Outline<'a> {
    pub fn new(nodes: &'a [Node]) -> Outline<'a> {
        let (blocks, instances, block_of, instance_of) = Default::default();
        let mut outline = Outline { nodes, blocks, modules: vec![Module::default()], instances, block_of, instance_of };
        let (mut calls, mut blocks, mut instances) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for (index, node) in (0..).zip(nodes) {
            let (module, role) = (outline.module_of(&node.address, &mut calls), Role::of(node));
            let object = &node.address.object;
            let block =
                *blocks.entry((module, role, object)).or_insert_with(|| outline.add_block(module, role, object));
            outline.blocks[block].nodes.push(index);
            outline.block_of.push(block);
            let instance = *instances.entry((block, &node.address)).or_insert(outline.instances.len());
            outline.instances.resize(instances.len(), Vec::new());
            outline.instances[instance].push(index);
            outline.instance_of.push(instance);
        }
        for block in &mut outline.blocks {
            let twin = match block.role {
                Role::Variable => Role::Validation,
                Role::Validation => Role::Variable,
                _ => continue,
            };
            block.twin = blocks.get(&(block.module, twin, block.object)).copied();
        }
        outline
    }

    fn module_of(&mut self, address: &'a Address, calls: &mut FxHashMap<(usize, &'a str), usize>) -> usize {
        address.module.iter().fold(0, |parent, step| {
            *calls.entry((parent, &step.name)).or_insert_with(|| {
                self.modules.push(Module { parent: Some(parent), ..Module::default() });
                self.modules.len() - 1
            })
        })
    }

    fn add_block(&mut self, module: usize, role: Role, object: &'a Object) -> usize {
        let (block, own, caller) = (self.blocks.len(), Some(module), self.modules[module].parent);
        let (looks_in, seen_in) = match role {
            Role::Resource | Role::Data | Role::Local | Role::Validation => (own, own),
            Role::Variable => (caller, own),
            Role::Output => (own, caller),
            Role::Provider => (own, None),
            Role::Start => (caller, None),
            Role::End => (None, caller),
            Role::Opaque => (None, None),
        };
        match role {
            Role::Start => self.modules[module].start = Some(block),
            Role::End => self.modules[module].end = Some(block),
            Role::Output => self.modules[module].outputs.push(block),
            _ => {}
        }
        if let Some(viewer) = seen_in {
            self.modules[viewer].visible.push(block);
        }
        self.blocks.push(Block { role, object, module, looks_in, seen_in, twin: None, nodes: Vec::new() });
        block
    }

    pub fn node(&self, node: u32) -> &'a Node {
        &self.nodes[node as usize]
    }

    pub fn block_of(&self, node: u32) -> usize {
        self.block_of[node as usize]
    }

    pub fn block(&self, node: u32) -> &Block<'a> {
        &self.blocks[self.block_of(node)]
    }

    pub fn instance_of(&self, node: u32) -> usize {
        self.instance_of[node as usize]
    }

    /// Whether the node destroys an instance of a resource.
    pub fn destroys(&self, node: u32) -> bool {
        self.node(node).phase.destroys() && self.block(node).role.is_resource()
    }

    /// The create, update or read of the node's instance.
    pub fn change_of(&self, node: u32) -> Option<u32> {
        // An instance has a few steps, unless names are repeated.
        let steps = self.instances[self.instance_of(node)].iter().take(64);
        steps.copied().find(|&step| self.node(step).phase == Phase::Plain)
    }

    /// Whether an expression in one block can name the other.
    pub fn can_name(&self, from: usize, to: usize) -> bool {
        from != to && self.blocks[from].looks_in.is_some() && self.blocks[from].looks_in == self.blocks[to].seen_in
    }

    /// Whether all that a block refers to is listed, as it is once the start of that module is.
    pub fn sees_all(&self, block: usize) -> bool {
        self.blocks[block].looks_in.is_some_and(|scope| self.modules[scope].start.is_some())
    }

    /// The other blocks that a reference to this one waits for.
    pub fn named_with(&self, block: usize) -> &[usize] {
        let block = &self.blocks[block];
        if block.role == Role::End { &self.modules[block.module].outputs } else { block.twin.as_slice() }
    }

    /// A module, then its callers.
    pub fn lineage(&self, module: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }

    /// Whether the two are resource instances in different instances of one module, which are never joined.
    pub fn are_apart(&self, a: u32, b: u32) -> bool {
        let is_instance = |node| self.block(node).role.is_resource() && self.node(node).phase != Phase::Expand;
        self.block(a).module == self.block(b).module
            && is_instance(a)
            && is_instance(b)
            && self.node(a).address.module != self.node(b).address.module
    }
}
