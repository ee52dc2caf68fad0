//! Random configurations in which each reference goes through one of the newer features of the language.

use fastrand::Rng;
use tfknot::{MemoryFolder, Release, Switch, Tool};

/// How a resource comes to use another. `$USED` is the other's id, and `$NAME` is different for each use.
#[derive(Clone, Copy, Default)]
struct Feature {
    /// The value for the resource's `triggers`.
    value: &'static str,
    lifecycle: &'static str,
    depends_on: &'static str,
    /// `$USER` is the resource's address.
    blocks: &'static str,
}

const MODULES: [(&str, &str); 4] = [
    ("plain", "output \"out\" { value = var.in }"),
    (
        "guarded",
        "output \"out\" {\n value = 1\n precondition {\n condition = var.in != \"\"\n error_message = \"No.\"\n }\n}",
    ),
    (
        "checked",
        "output \"out\" { value = 1 }\ncheck \"c\" {\n data \"null_data_source\" \"d\" { inputs = { id = var.in } }\n \
         assert {\n condition = data.null_data_source.d.id != \"\"\n error_message = \"No.\"\n }\n}",
    ),
    (
        "keyed",
        "terraform {\n required_providers { null = { source = \"hashicorp/null\" } }\n}\n\
         resource \"null_resource\" \"r\" {}\noutput \"out\" { value = null_resource.r.id }",
    ),
];

fn features(release: Release) -> Vec<Feature> {
    let none = Feature::default();
    let value = |value, blocks| Feature { value, blocks, ..none };
    let setting = |lifecycle, blocks| Feature { lifecycle, blocks, ..none };
    let checked = "module \"$NAME\" {\n source = \"./checked\"\n in = $USED\n}";
    let action = "action \"local_command\" \"$NAME\" {\n config {\n command = \"echo\"\n arguments = [$USED]\n }\n}";
    let from =
        |terraform, opentofu| release.version >= if release.tool == Tool::OpenTofu { opentofu } else { terraform };
    let is_opentofu = release.tool == Tool::OpenTofu;
    let all = [
        (true, value("$USED", "")),
        (true, setting("precondition {\n condition = $USED != \"\"\n error_message = \"No.\"\n}", "")),
        (true, setting("postcondition {\n condition = self.id != \"\"\n error_message = $USED\n}", "")),
        (true, value("module.$NAME.out", "module \"$NAME\" {\n source = \"./guarded\"\n in = $USED\n}")),
        (release.has(Switch::CheckBlocks), value("module.$NAME.out", checked)),
        (release.has(Switch::CheckBlocks), Feature { depends_on: "module.$NAME,", blocks: checked, ..none }),
        (from((1, 6, 0), (1, 6, 0)), value("", "import {\n to = $USER\n id = $USED\n}")),
        (
            release.has(Switch::ValidationSteps),
            value(
                "var.$NAME",
                "variable \"$NAME\" {\n default = \"\"\n validation {\n condition = var.$NAME != $USED\n \
                 error_message = \"No.\"\n }\n}",
            ),
        ),
        (
            from((1, 15, 0), (1, 8, 0)),
            value(
                "module.$NAME.out",
                "locals { $NAME = \"plain\" }\nmodule \"$NAME\" {\n source = \"./${local.$NAME}\"\n in = $USED\n}",
            ),
        ),
        (
            is_opentofu && release.version >= (1, 9, 0),
            value(
                "module.$NAME.out",
                "provider \"null\" {\n alias = \"$NAME\"\n for_each = toset([\"a\"])\n}\nmodule \"$NAME\" {\n \
                 source = \"./keyed\"\n in = 1\n providers = { null = null.$NAME[true ? \"a\" : $USED] }\n}",
            ),
        ),
        (
            release.has(Switch::Actions),
            setting("action_trigger {\n events = [before_create]\n actions = [action.local_command.$NAME]\n}", action),
        ),
        (
            release.has(Switch::Actions),
            setting("action_trigger {\n events = [after_create]\n actions = [action.local_command.$NAME]\n}", action),
        ),
    ];
    all.into_iter().filter_map(|(exists, feature)| exists.then_some(feature)).collect()
}

/// Each resource uses the one before it, and mostly the first uses the last. The release has conditions.
pub fn random(random: &mut Rng, release: Release) -> MemoryFolder {
    let (count, features, mut root) = (random.usize(2..4), features(release), String::new());
    for user in 0..count {
        let feature =
            if user == 0 && random.u8(..5) == 0 { Feature::default() } else { *random.choice(&features).unwrap() };
        let Feature { value, lifecycle, depends_on, blocks } = feature;
        let text = format!(
            "resource \"null_resource\" \"r{user}\" {{\n triggers = {{ uses = join(\",\", [{value}]) }}\n \
             depends_on = [{depends_on}]\n lifecycle {{\n{lifecycle}\n }}\n}}\n{blocks}\n"
        );
        root += &text
            .replace("$USED", &format!("null_resource.r{}.id", (user + count - 1) % count))
            .replace("$USER", &format!("null_resource.r{user}"))
            .replace("$NAME", &format!("of_r{user}"));
    }
    let modules = MODULES.map(|(name, text)| (format!("{name}/main.tf"), format!("variable \"in\" {{}}\n{text}\n")));
    MemoryFolder(
        modules.into_iter().chain([("main.tf".to_owned(), root)]).map(|(path, text)| (path, text.into())).collect(),
    )
}

/// A few `moved` blocks between a few addresses, so that many form a loop.
pub fn random_moves(random: &mut Rng) -> MemoryFolder {
    let mut addresses = ["a", "b", "a[0]", "b[0]", "c"].map(|name| format!("null_resource.{name}"));
    random.shuffle(&mut addresses);
    let mut destinations = addresses[..4].to_vec();
    random.shuffle(&mut destinations);
    let moves = addresses[..3].iter().zip(destinations).filter(|(from, to)| *from != to);
    let text: String = moves.map(|(from, to)| format!("moved {{\n from = {from}\n to = {to}\n}}\n")).collect();
    MemoryFolder([("main.tf".to_owned(), text.into())].into())
}
