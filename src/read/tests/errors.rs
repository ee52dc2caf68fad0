use super::read;
use crate::model::clues::{Place, Problem};
use crate::terraform::address::Address;
use crate::terraform::release::{Release, Tool};

#[test]
fn self_references_of_every_release_are_named() {
    for (text, name) in [
        ("* Self reference: aws_vpc.a\n", "aws_vpc.a"),
        (
            "Error: 1 error occurred:\n\t* aws_vpc.a: aws_vpc.a: self reference not allowed: \"aws_vpc.a.id\"",
            "aws_vpc.a",
        ),
        ("│ Error: Self-referential block\n│ \n│ Configuration for aws_vpc.a may not\n│ refer to itself.", "aws_vpc.a"),
        ("Configuration for aws_vpc.a may not refer to itself.", "aws_vpc.a"),
        ("Error: Self-referential block\n\n  on a.tf line 3, in data \"aws_ami\" \"b\":\n", "data.aws_ami.b"),
        ("Error: Self-referencing local value\n\nLocal value local.x cannot use its own result as part", "local.x"),
    ] {
        let names: Vec<_> = read(format!("{text}\n\n{text}")).self_references.into_iter().map(|r| r.name).collect();
        assert_eq!(names, [name], "{text}");
    }
}

#[test]
fn terragrunt_gives_the_loop_without_the_way_into_it() {
    for (text, units) in [
        ("ERRO[0000] Found a dependency cycle between modules: /a -> /b -> /bc -> /b ", &["/b", "/bc"][..]),
        ("03:04:05.123 ERROR  Found a dependency cycle between units: /my app ->\n/b -> /my app", &["/my app", "/b"]),
        ("time=1 level=error msg=Found a dependency cycle between modules: ./a -> ./a prefix=[/x] ", &["./a"]),
        ("Found a dependency cycle between modules: /a -> /b -> /", &[]),
        ("03:04:05.123 DEBUG  Cycle: cycle detected in dependency graph at path: ./a.b", &[]),
        ("03:04:05.123 ERROR  cycle detected during queue construction", &[]),
    ] {
        let clues = read(text);
        assert_eq!(clues.unit_cycles.iter().map(|cycle| &cycle.units).collect::<Vec<_>>(), [units], "{text}");
        assert!(clues.cycles.is_empty());
    }
}

#[test]
fn json_and_text_give_the_same_diagnostic() {
    let text = "Error: Invalid index\n\n  with a_b.c[0],\n  on m/a.tf line 7, in resource \"a_b\" \"c\":\n   7: x = d_e.f[0]\n    \
                ├────────────────\n    │ d_e.f is empty tuple\n\nNo such element.\n";
    let json = r#"{"@level":"error","type":"diagnostic","diagnostic":{"severity":"error","summary":"Invalid index",
        "detail":"No such element.","address":"a_b.c[0]","range":{"filename":"m/a.tf","start":{"line":7}},
        "snippet":{"context":"resource \"a_b\" \"c\"","code":"x = d_e.f[0]","start_line":7,
        "values":[{"traversal":"d_e.f","statement":"is empty tuple"}]}}}"#;
    let diagnostics = read(text).diagnostics;
    let block = Some(Address::parse("a_b.c"));
    assert_eq!(diagnostics[0].at, Some(Place { file: "m/a.tf".into(), line: 7, block, is_in_locals: false }));
    assert_eq!(diagnostics[0].address, Some(Address::parse("a_b.c[0]")));
    assert!(matches!(&diagnostics[0].problem, Problem::TooFewInstances(found) if found.values[0].name == "d_e.f"));
    assert_eq!(read(json).diagnostics, diagnostics);
}

#[test]
fn listed_and_bare_errors_count_and_warnings_do_not() {
    let text = "5f70bf18a086: Layer already exists\n\
                Error creating queue: QueueAlreadyExists\n\
                ╷\n│ Warning: Old name\n│ \n│ A resource of that name already exists.\n╵\n\
                Error: Error applying plan:\n\n1 error(s) occurred:\n\n\
                * module.m.aws_iam_role.a: 1 error(s) occurred:\n\n* aws_iam_role.a: it already exists\n";
    let found = read(text).diagnostics.into_iter().map(|error| (error.problem == Problem::Other, error.address));
    let listed = Some(Address::parse("module.m.aws_iam_role.a"));
    assert_eq!(found.collect::<Vec<_>>(), [(false, None), (true, None), (false, listed)]);
}

#[test]
fn a_flood_of_errors_keeps_the_first_and_the_last() {
    let text: String = (0..5000).map(|number| format!("Error: x\n  on a.tf line {number}:\n")).collect();
    let kept = read(text).diagnostics;
    assert!(kept.len() <= 1000);
    assert_eq!([0, kept.len() - 1].map(|index| kept[index].at.as_ref().unwrap().line), [0, 4999]);
}

#[test]
fn output_tells_the_release() {
    let with_error = |text: &str| read(format!("{text}\nError: x"));
    for (text, release) in [
        ("Terraform v0.13.7\non linux_amd64", Release::terraform(0, 13, 7)),
        ("2026/01/02 03:04:05 [INFO] Terraform version: 0.12.31  ", Release::terraform(0, 12, 31)),
        ("2026-01-02T03:04:05.123Z [INFO]  OpenTofu version: 1.11.5", Release::opentofu(1, 11, 5)),
        (r#"{"@level":"info","@module":"tofu.ui","tofu":"1.9.0","type":"version"}"#, Release::opentofu(1, 9, 0)),
    ] {
        assert_eq!(with_error(text).release, Some(release), "{text}");
    }
    assert_eq!(with_error("OpenTofu has been successfully initialized!").tool, Some(Tool::OpenTofu));
}

#[test]
fn output_tells_whether_a_destroy_ran() {
    for (text, expected) in [
        ("$ terraform -chdir=live destroy -auto-approve", true),
        ("[command]/opt/terraform-bin plan -destroy", true),
        ("a_b.c[0]: Destroying... [id=1]", true),
        (r#"{"@level":"info","type":"apply_start","hook":{"action":"delete"}}"#, true),
        ("Plan: 1 to add, 0 to change, 1 to destroy.", false),
        ("Never run terraform destroy on this.", false),
    ] {
        assert_eq!(read(format!("{text}\nError: x")).destroy_ran, expected, "{text}");
    }
}
