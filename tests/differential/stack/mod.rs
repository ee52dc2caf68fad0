//! Random configurations, and random changes to them.

use std::collections::BTreeMap;

use fastrand::Rng;
use tfknot::{Release, Switch};

mod hcl;

const MODULES: [&str; 3] = ["", "left", "right"];

#[derive(Clone, Copy, PartialEq)]
enum Repetition {
    Single,
    Count,
    ForEach,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Direct,
    ThroughLocal,
    FirstInstance,
    DependsOn,
    ThroughDataSource,
    TriggeredBy,
}

struct Resource {
    module: usize,
    repetition: Repetition,
    creates_first: bool,
    revision: u32,
    /// A new id upstream updates it in place.
    is_updatable: bool,
    /// It is a `null_resource` even where the release has `terraform_data`, which is of another provider.
    is_null: bool,
    /// It has a new name, and a `moved` block from the old one.
    is_renamed: bool,
    references: BTreeMap<usize, Style>,
}

/// Resources by number, in the root module and two that it calls.
pub struct Stack {
    release: Release,
    resources: BTreeMap<usize, Resource>,
    items: Vec<&'static str>,
    /// `right` has `depends_on = [module.left]`.
    modules_in_order: bool,
    /// `left` has `count = 1`.
    is_left_counted: bool,
}

impl Stack {
    pub fn random(random: &mut Rng, release: Release) -> Stack {
        let count = random.usize(3..7);
        let mut modules: Vec<usize> = (0..count).map(|_| random.usize(..MODULES.len())).collect();
        let modules_in_order = release.has(Switch::ModuleExpansion) && random.u8(..4) == 0;
        if modules_in_order {
            modules.sort_unstable();
        }
        let mixes_providers = random.u8(..4) == 0;
        let repetition = [Repetition::Single, Repetition::Count, Repetition::ForEach][random.usize(..3)];
        let mut resource = |number: usize| {
            let mut references = BTreeMap::new();
            for earlier in (0..number).rev() {
                if random.u8(..10) < if earlier + 1 == number { 9 } else { 2 } {
                    references.insert(earlier, style(random));
                }
            }
            let (repetition, creates_first) = (
                if random.bool() { repetition } else { Repetition::Single },
                number + 1 == count || random.u8(..5) == 0,
            );
            (
                number,
                Resource {
                    module: modules[number],
                    repetition,
                    creates_first,
                    revision: 1,
                    is_updatable: random.u8(..5) == 0,
                    is_null: release.version < (1, 4, 0) || (mixes_providers && random.bool()),
                    is_renamed: false,
                    references,
                },
            )
        };
        Stack {
            release,
            resources: (0..count).map(&mut resource).collect(),
            items: vec!["red", "green", "blue"],
            modules_in_order,
            is_left_counted: release.has(Switch::ModuleExpansion) && random.u8(..6) == 0,
        }
    }

    pub fn add_back_reference(&mut self, random: &mut Rng) {
        let later = random.usize(1..self.resources.len());
        self.resources.get_mut(&random.usize(..later)).unwrap().references.insert(later, style(random));
    }

    /// Replaces something early in the chain, along with one or two of the edits that lead to destroy cycles.
    pub fn change(&mut self, random: &mut Rng) {
        self.resources.get_mut(&random.usize(..2)).unwrap().revision += 1;
        for _ in 0..random.usize(1..3) {
            let mut last = self.resources.last_entry().unwrap();
            let (number, resource) = (*last.key(), last.get_mut());
            match random.u8(..10) {
                0 if number > 1 => {
                    last.remove();
                    self.resources
                        .values_mut()
                        .for_each(|other| other.references.retain(|&target, _| target != number));
                }
                1 => {
                    resource.creates_first = random.bool();
                    self.items.remove(random.usize(..self.items.len()));
                }
                2 => (resource.references, resource.revision) = (BTreeMap::new(), 2),
                3 if !self.modules_in_order => {
                    (resource.references, resource.revision, resource.creates_first) =
                        (BTreeMap::new(), 2, random.bool());
                    self.resources.get_mut(&0).unwrap().references.insert(number, Style::Direct);
                }
                4 => {
                    (resource.repetition, resource.creates_first) = (
                        if resource.repetition == Repetition::ForEach {
                            Repetition::Count
                        } else {
                            Repetition::ForEach
                        },
                        false,
                    )
                }
                5 if self.release.has(Switch::ModuleExpansion) => self.is_left_counted ^= true,
                6 if self.release.has(Switch::MovedBlocks) => {
                    (resource.is_renamed, resource.references, resource.revision) = (true, BTreeMap::new(), 2)
                }
                7 if !self.modules_in_order => resource.module = random.usize(..MODULES.len()),
                8 if number > 2 => {
                    let gone = random.usize(1..number);
                    self.resources.remove(&gone);
                    self.resources.values_mut().for_each(|other| other.references.retain(|&target, _| target != gone));
                }
                _ => (resource.creates_first, resource.revision) = (false, 2),
            }
        }
    }
}

fn style(random: &mut Rng) -> Style {
    use Style::*;
    [Direct, Direct, Direct, Direct, ThroughLocal, FirstInstance, DependsOn, ThroughDataSource, TriggeredBy]
        [random.usize(..9)]
}
