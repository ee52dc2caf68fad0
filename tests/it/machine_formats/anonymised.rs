//! No name of the user's survives `--anonymise`. Every such name here holds `zq`.

use tfknot::report::Detail;
use tfknot::{Format, Inputs, Options, Report, Style, render};

use crate::support::{FORMATS, cycle, explain, folder};

fn anonymised(mut report: Report) -> Report {
    assert!(render(&report, Format::Json, &Style::default()).contains("zq"));
    render::anonymise(&mut report);
    for format in FORMATS {
        let text = render(&report, format, &Style { whole: true, ..Style::default() });
        assert_eq!(text.lines().find(|line| line.contains("zq")), None, "{format:?}");
    }
    report
}

#[test]
fn a_paste_keeps_its_types_and_its_shape() {
    let paste = r#"Error: Cycle: module.zqnet["zq@example.com, x"].aws_subnet.zqa[0] (destroy deposed 630f0acb), module.zqnet.var.zqv (expand), provider["zq.example.com/zqcorp/zqcloud"].zqalias, zqcloud_thing.zqa, provider["registry.terraform.io/hashicorp/aws"].zqeast, aws_vpc.zqé (import id "zq-1")"#;
    let report = anonymised(explain(&[paste], &[]));
    let mut names: Vec<_> = cycle(&report.findings[0]).nodes.iter().map(|node| node.name.as_str()).collect();
    names.sort();
    let expected = [
        r#"aws_vpc.name5 (import id "key2")"#,
        "module.module1.var.name2 (expand)",
        r#"module.module1["key1"].aws_subnet.name1[0] (destroy deposed 630f0acb)"#,
        r#"provider["private/provider1"].name3"#,
        r#"provider["registry.terraform.io/hashicorp/aws"].name4"#,
        "type1.name1",
    ];
    assert_eq!(names, expected);
}

#[test]
fn commands_and_sentences_use_the_same_stand_ins() {
    let paste = std::fs::read_to_string(crate::support::sample("deposed-launch-template/error.txt")).unwrap();
    let report =
        anonymised(explain(&[&paste.replace("eks", "zqeks").replace("workers_launch_template", "zqworkers")], &[]));
    let finding = &report.findings[0];
    assert!(cycle(finding).nodes.iter().any(|node| node.name == "module.module1.aws_launch_template.name1[0]"));
    let moves = &finding.fixes.iter().find(|fix| !fix.commands.is_empty()).unwrap().commands;
    assert!(moves.iter().all(|words| words[..3] == ["terraform", "state", "mv"]), "{moves:?}");
    assert!(moves.iter().flatten().any(|word| word == "module.module1.aws_launch_template.name1[0]"), "{moves:?}");
}

#[test]
fn a_configuration_loses_its_paths_and_its_source() {
    let root = r#"
module "zqapp" {
  source     = "./zq modules/zqapp"
  zqinput    = aws_s3_bucket.zqlogs.tags["zqowner"] # zqcomment
  depends_on = [module.zqremote]
}
module "zqremote" {
  source = "git::https://zq.example.com/zqrepo.git"
}
resource "aws_s3_bucket" "zqlogs" {
  bucket     = "zq-${module.zqapp.zqoutput.zqfield}"
  depends_on = [module.zqapp]
}
locals {
  zqown = local.zqown
}
"#;
    let module = "variable \"zqinput\" {}\noutput \"zqoutput\" {\n  value = var.zqinput\n}\n";
    let mut inputs = Inputs::default();
    inputs.add_configuration("zqenvs/zq prod", folder(&[("aws_zq.tf", root), ("zq modules/zqapp/zq.tf", module)]));
    let report = anonymised(tfknot::analyze(&inputs, &Options::default()).unwrap());
    assert_eq!(report.findings.len(), 2);
    assert!(report.findings.iter().flat_map(|finding| &finding.fixes).all(|fix| fix.patch.is_none()));
}

#[test]
fn units_lose_their_paths() {
    let paste = "Found a dependency cycle between modules: /home/zquser/zqlive/zqvpc -> /home/zquser/zqlive/zq.eks -> /home/zquser/zqlive/zqvpc\n";
    assert_eq!(cycle(&anonymised(explain(&[paste], &[])).findings[0]).nodes.len(), 2);
}

#[test]
fn the_failures_next_door_lose_their_names_and_values() {
    let plan = r#"
  # module.zqm.aws_instance.zqweb["zqkey"] must be replaced
-/+ resource "aws_instance" "zqweb" {
      ~ ami  = "ami-zq1" -> "ami-zq2" # forces replacement
      ~ tags = {
          - "zqteam" = "zqvalue" -> null # forces replacement
        }
    }
"#;
    let report = anonymised(explain(&[plan], &[]));
    let Detail::Replacement(replacement) = &report.findings[0].detail else { panic!() };
    assert_eq!(replacement.attributes[0], "ami");

    let collision = "Error: creating IAM Role (zqrole): EntityAlreadyExists: Role with name zqrole already exists.\n\n  \
                     with module.zqm.aws_iam_role.zqr,\n  on zqdir/zqfile.tf line 3, in resource \"aws_iam_role\" \"zqr\":\n";
    let gone = "Error: Invalid index\n\n  on zqfile.tf line 2, in locals:\n   2:   zql = aws_vpc.zqv[0].id\n    \
                |----------------\n    | aws_vpc.zqv is empty tuple\n\n\
                The given key does not identify an element in this collection value.\n";
    for paste in [collision, gone] {
        assert_eq!(anonymised(explain(&[paste], &[])).findings.len(), 1);
    }
}
