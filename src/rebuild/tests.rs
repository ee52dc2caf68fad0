//! The apply graph against inference, which builds it in another way, and against itself at other sizes.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::ConfigGraph;
use super::apply::{self, Blocks, Facts, Stored};
use crate::folder::MemoryFolder;
use crate::graph::Component;
use crate::infer;
use crate::model::plan::{Action, Change, Plan};
use crate::model::state::{State, StoredObject};
use crate::terraform::address::{Address, Phase};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;
use crate::terraform::requirement::Requirement;

/// Blocks `x_y.r0`, `x_y.r1` and so on, each of which refers only to earlier ones, and a plan for their instances.
struct Case {
    configuration: String,
    references: Vec<(String, String)>,
    state: State,
    plan: Plan,
}

impl Case {
    /// With `modules`, the blocks are in that many instances of a module.
    fn random(random: &mut Rng, instances: usize, modules: usize) -> Case {
        let (count, prefix) = (random.usize(2..5), if modules > 0 { "module.m." } else { "" });
        let state = State { input: String::new(), release: None, refreshed: true, objects: Vec::new() };
        let plan = Plan { complete: true, ..Plan::default() };
        let mut case = Case { configuration: String::new(), references: Vec::new(), state, plan };
        let mut dependencies: Vec<BTreeSet<usize>> = Vec::new();
        let name = |block: usize| format!("{prefix}x_y.r{block}");
        for block in 0..count {
            let named = (0..block).filter(|_| random.u8(..4) > 0).collect_vec();
            dependencies.push(named.iter().flat_map(|&it| dependencies[it].iter().copied().chain([it])).collect());
            case.references.extend(named.iter().map(|&other| (name(block), name(other))));
            let uses = named.iter().map(|other| format!("x_y.r{other}[*].id")).join(", ");
            case.configuration += &format!("resource \"x_y\" \"r{block}\" {{\n count = var.n\n uses = [{uses}]\n}}\n");
            let replacement = if random.bool() { Action::CreateThenDelete } else { Action::DeleteThenCreate };
            let actions = [(); 2].map(|()| [replacement, Action::Delete, Action::Update][random.usize(..3)]);
            let stored_cbd = random.bool();
            for (module, index) in itertools::iproduct!(0..modules.max(1), 0..instances) {
                let address = format!("{}[{index}]", name(block).replace("module.m", &format!("module.m[{module}]")));
                let (address, action) = (Address::parse(&address), actions[index % 2]);
                case.plan.changes.push(Change { address: Some(address.clone()), action, ..Change::default() });
                case.state.objects.push(StoredObject {
                    address,
                    moved_from: None,
                    deposed: None,
                    tainted: false,
                    dependencies: dependencies[block].iter().map(|&other| name(other)).collect(),
                    create_before_destroy: Some(stored_cbd && action == Action::Delete),
                    provider: None,
                    values: Default::default(),
                });
            }
        }
        case
    }

    fn with_facts<T>(&self, release: Release, work: impl FnOnce(&Facts) -> T) -> T {
        let is_in_module = !self.state.objects[0].address.module.is_empty();
        let call = "module \"m\" {\n source = \"./m\"\n count = var.n\n}\n";
        let root = if is_in_module { call } else { &self.configuration };
        let files = [("main.tf", root), ("m/main.tf", &self.configuration)];
        let folder = MemoryFolder(files.map(|(path, text)| (path.to_owned(), text.into())).into());
        let config = crate::read::config::load(".", &folder, Some(release)).unwrap();
        let graph = ConfigGraph::new(&config, release);
        let stored = Stored::merged(std::slice::from_ref(&self.state), &graph).unwrap();
        let blocks = Blocks::new(&graph, []);
        work(&apply::fit(&blocks, &stored, Some(&self.plan), &[]).unwrap().unwrap().candidates[0])
    }
}

#[test]
fn rebuilding_and_inference_agree_on_the_same_facts() {
    let mut random = Rng::with_seed(1);
    // Before 0.13 inference takes every step to reach every other, which holds only inside a cycle.
    let releases = Requirement::default().releases().into_iter().filter(|it| it.has(Switch::StateRecordsCbd));
    for (release, _) in releases.cartesian_product(0..12) {
        let case = Case::random(&mut random, 2, 0);
        let (Component { nodes, waits }, last) = case.with_facts(release, |facts| facts.all_steps());
        let references = case.references.iter().map(|(from, to)| (from.as_str(), to.as_str())).collect_vec();
        let inferred = infer::waits_given(release, &nodes, &references, &last).expect("the facts are possible");
        let named = |(from, to): (u32, u32)| (&nodes[from as usize].name, &nodes[to as usize].name);
        let rebuilt: BTreeSet<_> = waits.iter().map(|wait| named((wait.from, wait.to))).collect();
        let inferred: BTreeSet<_> = inferred.into_iter().map(named).collect();
        let differences = [&rebuilt - &inferred, &inferred - &rebuilt];
        assert!(differences.iter().all(BTreeSet::is_empty), "{release}: {differences:#?}\n{}", case.configuration);
    }
}

#[test]
fn on_1_16_no_destroy_goes_first_beside_one_that_goes_last() {
    let (mut random, mut cycles_ended) = (Rng::with_seed(2), 0);
    for _ in 0..100 {
        let case = Case::random(&mut random, 2, 0);
        let (Component { nodes, waits }, last) = case.with_facts(Release::NEWEST, |facts| facts.all_steps());
        let goes_last = |node: u32| match nodes[node as usize].phase {
            Phase::Plain => None,
            _ => Some(last.contains(&node)),
        };
        let mut between_destroys = waits.iter().filter_map(|wait| goes_last(wait.from).zip(goes_last(wait.to)));
        assert!(between_destroys.all(|(waiter, awaited)| waiter == awaited));
        let cycles = |release| case.with_facts(release, |facts| !facts.cycling_blocks().unwrap().is_empty());
        cycles_ended += usize::from(cycles(Release::NEWEST_TESTED) && !cycles(Release::NEWEST));
    }
    assert!(cycles_ended > 10, "{cycles_ended}");
}

#[test]
fn a_sparse_graph_has_the_same_cycles_and_only_true_waits() {
    let (mut random, mut sparse_cycles) = (Rng::with_seed(3), 0);
    for (instances, modules) in [(6, 0), (4, 3), (4, 30)].repeat(8) {
        Case::random(&mut random, instances, modules).with_facts(Release::NEWEST_TESTED, |facts| {
            let (whole, sparse) = (facts.components().unwrap(), facts.cycles(0).unwrap().components);
            let (all, _) = facts.all_steps();
            let looping = crate::graph::cyclic_components(all.nodes.len(), all.waits.iter().map(|it| (it.from, it.to)));
            let steps = |component: &Component| component.nodes.iter().filter(|it| it.address.key.is_some()).count();
            assert_eq!(whole.iter().map(steps).sum::<usize>(), looping.concat().len());
            assert_eq!(whole.len(), sparse.len());
            for (whole, sparse) in whole.iter().zip(&sparse) {
                assert_eq!(whole.nodes, sparse.nodes);
                assert!(sparse.waits.iter().all(|wait| whole.waits.contains(wait)));
                sparse_cycles += usize::from(sparse.waits.len() < whole.waits.len());
            }
        });
    }
    assert!(sparse_cycles > 3, "{sparse_cycles}");
}
