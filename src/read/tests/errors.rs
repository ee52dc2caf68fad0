use itertools::Itertools;

use super::read;
use crate::model::clues::{LoopKind, Place, Problem};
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

#[test]
fn every_other_loop_error_gives_its_steps() {
    let static_value = |waiter: &str, awaited: &str| {
        format!("Error: Unable to compute static value\n\n{waiter} depends on {awaited} which is not available\n\n")
    };
    let static_loop = [
        "Error: Circular reference\n\n  on a.tf line 2, in locals:\n\nlocal.a is self referential\n\n".to_owned(),
        static_value("local.b", "local.c"),
        static_value("local.a", "local.b"),
        static_value("local.outer", "local.a"),
        static_value("module.m.source", "local.outer"),
    ];
    for (text, kind, steps, is_ordered) in [
        (
            "Error: Cyclic dependency in move statements\n\nThese form a cycle:\n  - a.tf:1,1: x.a[*] → x.b[*]\n  \
             - a.tf:5,1: x.c[*] → x.a[*]\n  - a.tf:9,1: x.b[*] → x.c[*]\n\nA chain must end.",
            LoopKind::Moves,
            "x.a|x.b|x.c",
            true,
        ),
        (
            "Error: action reference cycle involving action.a.b and c.d (expand)",
            LoopKind::Action,
            "action.a.b|c.d (expand)",
            true,
        ),
        (
            "Error: Cycle: t/a.tftest.hcl.run.x, var.v,\nt/a.tftest.hcl.run.y\n\nt/a.tftest.hcl... tearing down",
            LoopKind::TestRuns,
            "t/a.tftest.hcl.run.x|var.v|t/a.tftest.hcl.run.y",
            false,
        ),
        ("Error: Cycle: var.b, var.a", LoopKind::TestVariables, "var.b|var.a", true),
        (
            "Error: Self-dependent items in configuration\n\nA chain:\n  - component.a inputs\n  - component.b\n",
            LoopKind::Stack,
            "component.a inputs|component.b",
            true,
        ),
        (
            "Error: Self-dependent item in configuration\n\nThe item \"local.a\" depends on its own results.",
            LoopKind::Stack,
            "local.a",
            true,
        ),
        (
            "Error: Self-referential expressions\n\nThese:\n  - local.a (a.tf:2,3)\n  - local.b\n  - x.y (a.tf:7,1)",
            LoopKind::Expressions,
            "local.a|local.b|x.y",
            false,
        ),
        (
            "Error: Circular reference detected\n\nCannot load k.a. Stack trace k.z -> k.a ->\nk.b -> k.a",
            LoopKind::KeyProviders,
            "k.a|k.b",
            true,
        ),
        (&static_loop.concat(), LoopKind::StaticValues, "local.a|local.b|local.c", true),
    ] {
        let clues = read(format!("{text}\n\n{text}"));
        let [listed] = &clues.loops[..] else { panic!("{text}: {:?}", clues.loops) };
        let names = listed.steps.iter().map(|(name, _)| name).join("|");
        assert_eq!((listed.kind, names.as_str(), listed.is_ordered), (kind, steps, is_ordered));
        assert!(clues.diagnostics.is_empty() && clues.cycles.is_empty(), "{text}");
    }
}

fn problem(text: &str) -> Problem {
    read(text).diagnostics.pop().unwrap().problem
}

#[test]
fn a_refused_destroy_is_told_by_its_shape() {
    for text in [
        "Error: deleting Security Group (sg-1): DependencyViolation: resource sg-1 has a dependent object",
        "* aws_subnet.a: DependencyViolation: The subnet 'subnet-1' has dependencies and cannot be deleted.",
        "Error: deleting ELBv2 Target Group (x): ResourceInUse: Target group 'x' is currently in use by a listener",
        "Error: deleting ACM Certificate (x): ResourceInUseException: Certificate x in account 1 is in use.",
        "Error: deleting IAM Policy (x): DeleteConflict: Cannot delete a policy attached to entities.",
        "Error: deleting RDS DB Parameter Group (x): One or more database instances are still members of this group",
        "Error: Error when reading or editing HealthCheck: googleapi: Error 400: The resource 'a' is already being \
         used by 'b', resourceInUseByAnotherResource",
        "Error: deleting Public IP (a): Code=\"PublicIPAddressCannotBeDeleted\" Message=\"It is still allocated to b\"",
        "Error: error deleting monitor: 400 Bad Request: {\"errors\":[\"monitor [1] is referenced in slos: [2]\"]}",
        "Error: HTTP 400 :: {\"code\":400,\"message\":\"Monitor /Common/a is in use.\"}",
        "Error: ENTITY_IN_USE: The operation failed, as the entity is in use",
        "* ResourceInUse: Cannot delete launch configuration a because it is attached to AutoScalingGroup b",
        "Error: could not delete role a: pq: role \"a\" cannot be dropped because some objects depend on it",
        "Error: Failed to delete firewall\n\nfirewall with ID 1 is still in use (resource_in_use)",
        "Error: DELETE API call to a failed 400: Schedule can't be deleted if it's being used by escalation policies",
        "Error: admission webhook denied the request: can not delete the volume, which is currently attached to a VM",
        "Error: deleting Batch Compute Environment (a): ClientException: Cannot delete, found existing JobQueue",
        "Error: Unable to remove Docker image: conflict: container 1 is using its referenced image a",
    ] {
        assert!(matches!(problem(text), Problem::InUse(_)), "{text}");
    }
    for text in [
        "Error: deleting S3 Bucket (a): BucketNotEmpty: The bucket you tried to delete is not empty",
        "Error: deleting AWS DynamoDB Table (a): ResourceInUseException: still in use: Table is being updated: a",
        "Error: Failed to remove a file: it is being used by another process.",
        "Error: creating EC2 Instance: InvalidIPAddress.InUse: Address 10.0.0.1 is in use. StatusCode: 400",
        "Error: attaching EBS Volume (a): VolumeInUse: a is already attached to an instance, StatusCode: 400",
        "Error: deleting IAM Role (a): AccessDenied\n\nI made sure that it is not in use.",
        "Error: Unable to start container: listen tcp :80: bind: address already in use\n\n  with docker_container.a,",
        "Error: Duplicate resource \"a_b\" configuration\n\n  on a.tf line 1:\n\nResource names must be unique per type.",
    ] {
        assert_eq!(problem(text), Problem::Other, "{text}");
    }
}

#[test]
fn a_name_that_is_taken_is_told_by_its_shape() {
    for reason in [
        "error writing to a server: request failed.\n\nCode: 400. Errors:\n\n* path is already in use at a/",
        "POST /projects: 400 {message: {name: [has already been taken]}}",
        "name is already used (uniqueness_error)",
        "422 Validation Failed: Name must be unique for this org",
        "409 Conflict: a team with this slug is already registered",
        "Error 1062: Duplicate entry 'a' for key 'PRIMARY'",
        "The container name \"/a\" is already in use by container \"b\". You have to remove that container.",
    ] {
        let text = format!("Error: {reason}\n\n  with a_b.c,\n  on a.tf line 1, in resource \"a_b\" \"c\":\n");
        assert!(matches!(problem(&text), Problem::NameTaken(_)), "{text}");
    }
}

#[test]
fn destroys_that_start_and_do_not_end_are_kept() {
    let log = "a_b.c: Destroying... [id=1]\na_b.d (deposed object 0a1b2c3d): Destroying... [id=2]\n\
               a_b.c: Destruction complete after 1s\nError: x";
    assert_eq!(read(log).unfinished_destroys.into_keys().collect::<Vec<_>>(), [(Address::parse("a_b.d"), true)]);
}
