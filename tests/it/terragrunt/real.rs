//! The real Terragrunt: `TFKNOT_TERRAGRUNT=/path/to/terragrunt cargo test --test it terragrunt -- --ignored`.

use std::process::Command;

use fastrand::Rng;
use serde_json::Value;

use super::Tree;

const UNITS: usize = 9;
/// Every unit depends on it. Once it depends on them all, one loop shows every dependency.
const HUB: &str = "dependency \"hub\" {\n  config_path = \"${get_repo_root()}/hub\"\n}\n";

fn terragrunt(tree: &Tree, arguments: &str) -> (String, String) {
    let binary = std::env::var_os("TFKNOT_TERRAGRUNT").expect("TFKNOT_TERRAGRUNT names the program");
    let ran = Command::new(binary).args(arguments.split(' ')).current_dir(tree.path()).output().unwrap();
    let [out, errors] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(ran.status.success(), "{errors}");
    (out, errors)
}

/// One of the ways to write the path of an earlier unit, from a unit that includes `root.hcl`.
fn path(random: &mut Rng, before: usize, is_included: bool) -> String {
    let (unit, root) = (random.usize(..before), if is_included { "" } else { "\"root\"" });
    match random.usize(..if is_included { 5 } else { 10 }) {
        0 => format!("\"../u{unit}\""),
        1 => format!("\"${{get_terragrunt_dir()}}/../u{unit}/\""),
        2 => format!("\"${{get_repo_root()}}/live/u{unit}\""),
        3 => format!("\"${{get_path_to_repo_root()}}/live/u{unit}\""),
        4 => format!("\"${{dirname(find_in_parent_folders(\"root.hcl\"))}}/live/u{unit}\""),
        5 => format!("\"${{get_parent_terragrunt_dir({root})}}/live/u{unit}\""),
        6 => format!("\"${{path_relative_from_include({root})}}/live/u{unit}\""),
        7 => format!("find_in_parent_folders(\"u{unit}\")"),
        8 => format!("format(\"../%s{unit}\", local.env.locals.letter)"),
        _ => format!("\"${{include.root.locals.live}}/u{unit}\""),
    }
}

fn blocks(random: &mut Rng, before: usize, is_included: bool) -> String {
    let mut text = String::new();
    for name in ["a", "b", "c"] {
        if before > 0 && random.bool() {
            let enabled = ["", "", "  enabled = false\n", "  enabled = length(\"ab\") == 2\n"][random.usize(..4)];
            text += &format!(
                "dependency \"{name}\" {{\n  config_path = {}\n{enabled}}}\n",
                path(random, before, is_included)
            );
        }
    }
    if before > 0 && random.bool() {
        let paths = [(); 2].map(|()| path(random, before, is_included));
        text += &format!("dependencies {{\n  paths = [{}]\n}}\n", paths.join(", "));
    }
    text
}

/// Each unit depends only on earlier ones. Returns the paths of all.
fn generate(random: &mut Rng, tree: &Tree) -> Vec<String> {
    tree.write("root.hcl", "locals {\n  live = \"${get_terragrunt_dir()}/..\"\n}\n");
    tree.write("live/env.hcl", "locals {\n  letter = substr(\"unit\", 0, 1)\n}\n");
    for unit in 0..UNITS {
        let mut text = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n  expose = true\n}\n\
                        locals {\n  env = read_terragrunt_config(find_in_parent_folders(\"env.hcl\"))\n}\n"
            .to_owned();
        for name in ["first", "second"].into_iter().take(random.usize(..3)) {
            let merge = ["shallow", "deep", "no_merge"][random.usize(..3)];
            tree.write(&format!("shared/{name}{unit}.hcl"), &blocks(random, unit, true));
            text += &format!(
                "include \"{name}\" {{\n  path = \"../../shared/{name}{unit}.hcl\"\n  merge_strategy = \"{merge}\"\n}}\n"
            );
        }
        tree.write(&format!("live/u{unit}/terragrunt.hcl"), &(text + &blocks(random, unit, false) + HUB));
    }
    let part = |kind, name, source, needs: String| {
        format!(
            "{kind} \"{name}\" {{\n  source = \"${{get_repo_root()}}/.catalog/{source}\"\n  path = \"{name}\"\n  values = {{ needs = {needs} }}\n}}\n"
        )
    };
    let outside = format!("\"../../../live/u{}\"", random.usize(..UNITS));
    let stack = [part("unit", "s0", "unit", outside), part("unit", "s1", "unit", "\"../s0\"".into())];
    let inner = part("stack", "inner", "stack", format!("\"s{}\"", random.usize(..2)));
    tree.write("stack/terragrunt.stack.hcl", &(stack.concat() + &inner));
    tree.write(
        ".catalog/stack/terragrunt.stack.hcl",
        &part("unit", "s2", "unit", "\"../../../${values.needs}\"".into()),
    );
    tree.write(".catalog/unit/terragrunt.hcl", &(super::on("${values.needs}") + HUB));
    tree.write("hub/terragrunt.hcl", "");
    let in_stack = ["s0", "s1", "inner/.terragrunt-stack/s2"].map(|name| format!("stack/.terragrunt-stack/{name}"));
    (0..UNITS).map(|unit| format!("live/u{unit}")).chain(in_stack).collect()
}

#[test]
#[ignore = "needs Terragrunt"]
fn dependencies_are_those_that_terragrunt_finds() {
    for seed in 0..std::env::var("TFKNOT_SEEDS").map_or(12, |seeds| seeds.parse().unwrap()) {
        let tree = Tree::new(&[]);
        tree.git("init -q");
        let units = generate(&mut Rng::with_seed(seed), &tree);
        let closing =
            format!("dependencies {{\n  paths = {:?}\n}}\n", Vec::from_iter(units.iter().map(|it| format!("../{it}"))));
        let ours = || {
            tree.write("hub/terragrunt.hcl", "");
            let ran = tree.ask(". -f json");
            assert!(ran.status == 0 && ran.json["gaps"] == serde_json::json!([]), "seed {seed}: {}", ran.text);
            tree.write("hub/terragrunt.hcl", &closing);
            tree.waits(".").into_iter().filter(|wait| !wait.starts_with("hub ")).collect::<Vec<_>>()
        };
        let before_generating = ours();

        tree.write("hub/terragrunt.hcl", "");
        terragrunt(&tree, "stack generate --working-dir stack");
        let listing = "find --dependencies --json --filter !./.catalog/**";
        let found: Vec<Value> = serde_json::from_str(&terragrunt(&tree, listing).0).unwrap();
        let waits = |unit: &Value| {
            let targets = unit["dependencies"].as_array().into_iter().flatten();
            Vec::from_iter(targets.map(|target| format!("{} {target}", unit["path"]).replace('"', "")))
        };
        let mut theirs: Vec<_> = found.iter().flat_map(waits).collect();
        theirs.sort();
        assert_eq!(before_generating, theirs, "seed {seed}");
        assert_eq!(ours(), theirs, "seed {seed}");
        assert!(terragrunt(&tree, listing).1.contains("Cycle detected"), "seed {seed}");
    }
}
