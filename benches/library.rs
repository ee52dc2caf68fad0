//! Timings of the library on small and large inputs, made from fixed seeds.

use std::fmt::Write;
use std::io;
use std::sync::Arc;

use divan::Bencher;
use serde_json::json;
use tfknot::report::Checked;
use tfknot::{Folder, Format, Inputs, MemoryFolder, Options, Report, Style};

const FORMATS: [Format; 11] = {
    use Format::*;
    [Text, Json, Svg, Html, Markdown, Dot, Mermaid, Sarif, Github, Gitlab, Junit]
};

fn main() {
    divan::main();
}

fn sample(path: &str) -> String {
    std::fs::read_to_string(format!("{}/samples/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn explain(texts: &[&str], configuration: Option<MemoryFolder>) -> Report {
    let mut inputs = Inputs::default();
    texts.iter().for_each(|text| inputs.add("input", text.as_bytes()).unwrap());
    configuration.into_iter().for_each(|folder| inputs.add_configuration(".", folder));
    tfknot::analyze(&inputs, &Options::default()).unwrap()
}

fn time_text(bencher: Bencher, text: &str) {
    bencher.counter(divan::counter::BytesCount::of_str(text)).bench(|| explain(&[text], None));
}

/// Each of `count` nodes waits for two earlier ones, and the first for the last.
fn chain_with_a_mistake(count: usize) -> impl Iterator<Item = (usize, [usize; 2])> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    (0..count)
        .map(move |node| (node, if node == 0 { [count - 1; 2] } else { [random.usize(..node), random.usize(..node)] }))
}

#[divan::bench(args = ["deposed-launch-template", "three-mistakes", "module-depends-on"], max_time = 2)]
fn paste(bencher: Bencher, name: &str) {
    time_text(bencher, &sample(&format!("{name}/error.txt")));
}

#[divan::bench(args = [100, 5_000], max_time = 2)]
fn paste_of_many_instances(bencher: Bencher, names: usize) {
    let pairs: Vec<_> =
        (0..names / 2).map(|index| format!("aws_instance.web[{index}] (destroy), aws_eip.web[{index}]")).collect();
    time_text(bencher, &format!("Error: Cycle: {}\n", pairs.join(", ")));
}

#[divan::bench(args = [0, 1_000_000], max_time = 2)]
fn log_after_lines(bencher: Bencher, lines: usize) {
    let noise = "2027-01-02T03:04:05.678Z aws_instance.web: Refreshing state... [id=i-0123456789]\n".repeat(lines);
    time_text(bencher, &(noise + &sample("logged-graph/log.txt")));
}

#[divan::bench(args = [1_000, 100_000], max_time = 2)]
fn graph_of_nodes(bencher: Bencher, nodes: usize) {
    let mut dot = String::from("digraph {\n");
    for (from, to) in chain_with_a_mistake(nodes).flat_map(|(node, awaited)| awaited.map(|to| (node, to))) {
        writeln!(dot, "\t\"[root] null_resource.r{from} (expand)\" -> \"[root] null_resource.r{to} (expand)\"")
            .unwrap();
    }
    time_text(bencher, &(dot + "}\n"));
}

#[divan::bench(args = [500, 5_000, 50_000], max_time = 2)]
fn configuration_of_resources(bencher: Bencher, resources: usize) {
    let mut folder = MemoryFolder::default();
    for (node, [a, b]) in chain_with_a_mistake(resources) {
        let block = format!(
            "resource \"terraform_data\" \"r{node}\" {{\n  input = [terraform_data.r{a}.id, \
             terraform_data.r{b}.id]\n}}\n"
        );
        folder.0.entry(format!("part{}.tf", node / 100)).or_default().extend(block.bytes());
    }
    bencher.with_inputs(|| folder.clone()).bench_values(|folder| explain(&[], Some(folder)));
}

/// One directory of a tree that several root modules share.
struct Directory(Arc<MemoryFolder>, String);

impl Folder for Directory {
    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        self.0.list(&self.identity(directory))
    }

    fn read(&self, path: &str, at_most: u64) -> io::Result<Vec<u8>> {
        self.0.read(&self.identity(path), at_most)
    }

    fn identity(&self, directory: &str) -> String {
        tfknot::join_paths(&self.1, directory)
    }
}

#[divan::bench(args = [20, 2_000], max_time = 4)]
fn roots_that_share_five_modules(bencher: Bencher, roots: usize) {
    let mut module = "variable \"in\" {}\noutput \"out\" {\n  value = a_b.r199.id\n}\n".to_owned();
    for (node, [a, b]) in chain_with_a_mistake(200) {
        let input = if node == 0 { "var.in".to_owned() } else { format!("[a_b.r{a}.id, a_b.r{b}.id]") };
        writeln!(module, "resource \"a_b\" \"r{node}\" {{\n  input = {input}\n}}").unwrap();
    }
    let call = |number: usize| {
        let input = number.checked_sub(1).map_or("1".to_owned(), |last| format!("module.m{last}.out"));
        format!("module \"m{number}\" {{\n  source = \"../../modules/m{number}\"\n  in = {input}\n}}\n")
    };
    let modules = (0..5).map(|number| (format!("modules/m{number}"), module.clone()));
    let directories: Vec<_> =
        (0..roots).map(|root| (format!("envs/e{root}"), (0..5).map(call).collect())).chain(modules).collect();
    let files = directories.iter().map(|(name, text)| (format!("{name}/main.tf"), text.clone().into_bytes()));
    let (tree, mut inputs) = (Arc::new(MemoryFolder(files.collect())), Inputs::default());
    directories
        .into_iter()
        .for_each(|(name, _)| inputs.add_configuration(&name, Directory(tree.clone(), name.clone())));
    let options = Options { roots_only: true, ..Options::default() };
    bencher.bench_local(|| assert_eq!(tfknot::analyze(&inputs, &options).unwrap().coverage.roots, roots));
}

#[divan::bench(max_time = 2)]
fn destroy_cycle_with_checked_fixes(bencher: Bencher) {
    let file = |path: &str| (path.to_owned(), sample(&format!("shifted-list/config/{path}")).into_bytes());
    let folder = MemoryFolder(["main.tf", "modules/eks/main.tf"].map(file).into());
    let (error, state) = (sample("shifted-list/error.txt"), sample("shifted-list/state.json"));
    bencher.with_inputs(|| folder.clone()).bench_values(|folder| explain(&[&error, &state], Some(folder)));
}

/// A key is replaced, and its users, which are created first, leave the configuration.
#[divan::bench(args = [10, 5_000], max_time = 2)]
fn forecast_of_destroys(bencher: Bencher, users: usize) {
    let resource =
        |name, instances| json!({ "mode": "managed", "type": "terraform_data", "name": name, "instances": instances });
    let key = json!({ "attributes": { "id": "k", "triggers_replace": { "value": "1", "type": "string" } } });
    let user =
        |index| json!({ "index_key": index, "dependencies": ["terraform_data.key"], "create_before_destroy": true });
    let resources = [resource("key", vec![key]), resource("user", (0..users).map(user).collect())];
    let state = json!({ "version": 4, "terraform_version": "1.15.5", "resources": resources }).to_string();
    let main = b"resource \"terraform_data\" \"key\" {\n  triggers_replace = \"2\"\n}\n";
    let folder = || MemoryFolder([("main.tf".to_owned(), main.to_vec())].into());
    bencher.bench(|| assert_eq!(explain(&[&state], Some(folder())).findings[0].fixes[0].checked, Checked::Graph));
}

#[divan::bench(args = [100, 10_000], max_time = 2)]
fn plan_of_replacements(bencher: Bencher, changes: usize) {
    let change = |index| {
        format!(
            "  # aws_instance.r{index} must be replaced\n-/+ resource \"aws_instance\" \"r{index}\" {{\n      ~ ami = \
             \"ami-1\" -> \"ami-2\" # forces replacement\n      ~ id  = \"i-{index}\" -> (known after apply)\n    \
             }}\n\n"
        )
    };
    time_text(bencher, &(0..changes).map(change).collect::<String>());
}

#[divan::bench(args = FORMATS, max_time = 1)]
fn render_308_steps(bencher: Bencher, format: Format) {
    let report = explain(&[&sample("module-depends-on/error.txt")], None);
    bencher.bench(|| tfknot::render(&report, format, &Style::default()));
}
