//! Names that are taken.

use tfknot::report::{Certainty, Detail, Finding, NameCollision};

use super::{added, assert_not_explained, of_sample, only, state, written};
use crate::support::explain;

const ERROR: &str = "Error: creating IAM Role (deploy): EntityAlreadyExists: Role with name deploy already exists.\n\n  \
                     with aws_iam_role.app,\n  on main.tf line 1, in resource \"aws_iam_role\" \"app\":\n";
const ROLE: &str = "resource \"aws_iam_role\" \"app\" {\n  name = \"deploy\"\n}\n";
const DEPENDENT: &str = "resource \"aws_instance\" \"web\" {\n  role = aws_iam_role.app.id\n  lifecycle {\n    \
                         create_before_destroy = true\n  }\n}\n";

fn collision(finding: &Finding) -> &NameCollision {
    match &finding.detail {
        Detail::NameCollision(collision) => collision,
        other => panic!("expected a collision, found a {}", other.kind()),
    }
}

fn replacing(symbol: &str, line: &str) -> String {
    format!(
        "Terraform will perform the following actions:\n\n  # aws_iam_role.app must be replaced\n{symbol} resource \
         \"aws_iam_role\" \"app\" {{\n      ~ path = \"/\" -> \"/x/\" # forces replacement\n      {line}\n    }}\n\n\
         Plan: 1 to add, 0 to change, 1 to destroy.\n"
    )
}

#[test]
fn a_node_group_gets_a_generated_name_or_its_change_undone() {
    let finding = of_sample("node-group-exists/error.txt");
    assert_eq!((collision(&finding).cause, finding.certainty), (None, Certainty::Inferred));
    assert!(finding.fixes[0].summary.contains("`node_group_name_prefix`"));
    assert!(finding.fixes[1].summary.contains("undo it"));
    assert!(finding.fixes.iter().all(|fix| fix.assumption.is_some()));
}

#[test]
fn each_provider_is_understood_and_none_is_quoted() {
    for error in [
        "Error: creating Security Group (hunter2): InvalidGroup.Duplicate: The security group exists",
        "Error: creating LB Target Group: DuplicateTargetGroupName: hunter2",
        "Error: creating S3 Bucket (hunter2): BucketAlreadyOwnedByYou",
        "Error creating Network: googleapi: Error 409: The resource 'hunter2' already exists, alreadyExists",
        "Error: A resource with the ID \"/x/hunter2\" already exists - to be managed via Terraform this resource needs \
         to be imported into the State. Please see the resource documentation for \"azurerm_subnet\".",
        "Error: secrets \"hunter2\" already exists",
        "Error: cannot re-use a name that is still in use",
        "Error: googleapi: Error 409: You already own this bucket, hunter2",
        "Error: ELBv2 Target Group (hunter2) already exists",
        "Error: building changeset: Tried to create record hunter2 but it already exists",
        "Error: Client Error\n\n  with a_b.c,\n  on main.tf line 1:\n\nThe user hunter2 already exists.",
        "* aws_iam_role.app: Error creating IAM Role hunter2: EntityAlreadyExists",
    ] {
        let finding = only(&[error], &[]);
        assert_eq!(collision(&finding).cause, None);
        assert!(!format!("{finding:?}").contains("hunter2"));
    }
}

#[test]
fn an_error_that_tells_who_has_the_name_gets_that_advice() {
    for (reason, cause, advice) in [
        ("a secret with this name is already scheduled for deletion", "still-deleting", "Apply again"),
        ("BucketAlreadyExists", "taken-elsewhere", "another name"),
        ("rendered manifests contain a resource that already exists", "chart-object", "values of the chart"),
    ] {
        let finding = only(&[&format!("Error: {reason}\n\n  with a_b.c,\n")], &[]);
        assert_eq!(collision(&finding).cause, Some(cause));
        assert!(finding.fixes[0].summary.contains(advice), "{reason}");
    }
}

#[test]
fn a_rule_is_not_told_to_change_a_name_that_it_lacks() {
    let finding = only(&["Error: InvalidPermission.Duplicate\n\n  with aws_security_group_rule.a,\n"], &[]);
    assert!(finding.fixes.iter().all(|fix| !fix.summary.contains("another name")));
}

#[test]
fn other_things_that_exist_already_are_not_collisions() {
    for error in [
        "Error: Workspace \"staging\" already exists",
        "Error: Error acquiring the state lock\n\nError message: googleapi: Error 409: the lock already exists",
        "Error: Failed to download module\n\nfatal: destination path 'x' already exists, could not create it",
        "Error: local-exec provisioner error\n\n  with null_resource.a,\n\nError running command 'x': already exists",
        "Error: deleting RDS Cluster (a): DBClusterSnapshotAlreadyExistsFault: cannot create the snapshot",
        "* aws_db_instance.a: DBSnapshotAlreadyExists: Cannot create the snapshot",
        "Error: Failed to save state\n\nError uploading state: 409 Conflict: this version already exists",
        "Error: creating IAM Role (a): AccessDenied\n\n  with aws_iam_role.a,\n\nI checked if it already exists.",
        "I think the error comes from trying to create a role that already exists.",
        "Error from server (AlreadyExists): secrets \"a\" already exists",
        "Error: Missing argument\n\n  on main.tf line 1, in resource \"a_b\" \"c\":\n   1: # already exists\n",
    ] {
        assert_not_explained(error);
    }
}

#[test]
fn an_inherited_flag_names_the_dependent_and_is_dropped_there() {
    let finding = only(&[ERROR], &[("main.tf", &format!("{ROLE}{DEPENDENT}"))]);
    assert_eq!(collision(&finding).cause, Some("create-before-destroy"));
    assert!(finding.explanation[1].contains("inherits create_before_destroy from aws_instance.web"));
    assert!(written(&finding, 0).contains("name_prefix = \"deploy-\""));
    assert_eq!(added(&finding, 2), ["create_before_destroy = false"]);
    assert_eq!(finding.fixes[2].locations[0].line, 4);
    assert!(finding.fixes[2].summary.contains("leaves you without aws_iam_role.app"));
    let two = only(&[ERROR], &[("main.tf", &format!("{ROLE}{DEPENDENT}{}", DEPENDENT.replace("web", "api")))]);
    assert_eq!(written(&two, 2).matches("create_before_destroy = false").count(), 2);
}

#[test]
fn without_the_flag_the_object_is_missing_from_state() {
    let finding = only(&[ERROR], &[("main.tf", ROLE)]);
    assert_eq!(collision(&finding).cause, Some("not-in-state"));
    assert_eq!(written(&finding, 0), format!("{ROLE}\nimport {{\n  to = aws_iam_role.app\n  id = \"deploy\"\n}}\n"));
    let alone = only(&[ERROR], &[]);
    assert!(alone.fixes[0].snippet.as_ref().unwrap().contains("id = \"<its name>\""));
    assert_eq!(alone.location.map(|at| (at.file, at.line)), Some(("main.tf".into(), 1)));
}

#[test]
fn state_tells_a_replacement_from_a_move() {
    let state = |name: &str| {
        format!(
            r#"{{"version":4,"terraform_version":"1.9.8","serial":1,"lineage":"x","resources":[{{"mode":"managed",
            "type":"aws_iam_role","name":"{name}","provider":"provider[\"registry.terraform.io/hashicorp/aws\"]",
            "instances":[{{"create_before_destroy":true}}]}}]}}"#
        )
    };
    let cause = |name| collision(&only(&[ERROR, &state(name)], &[("main.tf", ROLE)])).cause;
    assert_eq!([cause("app"), cause("old")], [Some("create-before-destroy"), Some("moved")]);
}

#[test]
fn a_plan_that_destroys_the_same_name_shows_a_move() {
    let plan = |old_name: &str| {
        format!(
            "  # aws_iam_role.app will be created\n  + resource \"aws_iam_role\" \"app\" {{\n      + name = \"deploy\"\n    }}\n\n  \
             # aws_iam_role.old will be destroyed\n  - resource \"aws_iam_role\" \"old\" {{\n      - name = \"{old_name}\" -> null\n    }}\n"
        )
    };
    let finding = explain(&[&plan("deploy"), ERROR], &[]).findings.remove(0);
    assert_eq!(finding.fixes[0].commands, [["terraform", "state", "mv", "aws_iam_role.old", "aws_iam_role.app"]]);
    assert_eq!(finding.certainty, Certainty::Derived);
    assert_eq!(collision(&only(&[&plan("other"), ERROR], &[])).cause, Some("not-in-state"));
}

#[test]
fn a_plan_predicts_it_only_if_the_name_stays_and_the_create_comes_first() {
    let predictions = |pastes: &[&str]| -> Vec<bool> {
        let findings = explain(pastes, &[]).findings.into_iter();
        findings
            .filter(|finding| finding.detail.kind() == "name-collision")
            .map(|it| collision(&it).predicted)
            .collect()
    };
    let kept = replacing("+/-", "  name = \"deploy\"");
    assert_eq!(predictions(&[&kept]), [true]);
    assert_eq!(predictions(&[&kept, ERROR]), [false]);
    for plan in [
        replacing("-/+", "  name = \"deploy\""),
        replacing("+/-", "~ name = \"deploy-1\" -> (known after apply)"),
        replacing("+/-", "~ name = \"deploy\" -> \"other\" # forces replacement"),
        replacing("+/-", "~ region = \"a\" -> \"b\" # forces replacement").replace("iam_role", "sqs_queue"),
        kept.split("    }").next().unwrap().to_owned(),
    ] {
        assert!(predictions(&[&plan]).is_empty(), "{plan}");
    }
}

#[test]
fn a_prefix_is_cut_to_what_the_provider_accepts() {
    let error = ERROR.replace("aws_iam_role", "aws_lb_target_group");
    let block = "resource \"aws_lb_target_group\" \"app\" {\n  name = \"checkout\"\n  lifecycle {\n    \
                 create_before_destroy = true\n  }\n}\n";
    assert!(written(&only(&[&error], &[("main.tf", block)]), 0).contains("name_prefix = \"checko\"\n"));
}

#[test]
fn a_new_place_does_not_free_a_global_name() {
    let moving = |type_name: &str| {
        let plan = replacing("+/-", "~ resource_group_name = \"a\" -> \"b\" # forces replacement");
        explain(&[&plan.replace("aws_iam_role", type_name)], &[]).findings[0].detail.kind()
    };
    assert_eq!(["azurerm_storage_account", "azurerm_public_ip"].map(moving), ["name-collision", "replacement"]);
}

#[test]
fn a_masked_address_is_matched_by_type_and_name() {
    let error = ERROR.replace("with aws", "with [HIDDEN].aws").replace("on main", "on [HIDDEN]/main");
    let finding = only(&[&error], &[("main.tf", ROLE)]);
    assert_eq!((collision(&finding).cause, finding.location.as_ref().unwrap().line), (Some("not-in-state"), 2));
}

#[test]
fn state_shows_which_resource_has_the_name() {
    let named = |address, name: &str| (address, format!(r#""name":"{name}""#), "");
    let with =
        |objects: &[_], config: &str| explain(&[ERROR, &state(objects)], &[("main.tf", config)]).findings.remove(0);
    let renamed = with(&[named("aws_iam_role.old", "deploy"), named("aws_iam_role.gone", "other")], ROLE);
    assert!(written(&renamed, 0).contains("from = aws_iam_role.old"));
    let twice = with(&[named("aws_iam_role.twin", "deploy")], &format!("{ROLE}{}", ROLE.replace("app", "twin")));
    assert_eq!(collision(&twice).cause, Some("duplicate"));
    let plan = "Terraform will perform the following actions:\n\n  # aws_iam_role.app will be created\n  \
                + resource \"aws_iam_role\" \"app\" {\n      + name = \"deploy\"\n    }\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n";
    let (stored, config) =
        (state(&[named("aws_iam_role.twin", "deploy")]), format!("{ROLE}{}", ROLE.replace("app", "twin")));
    assert_eq!(collision(&only(&[plan, ERROR, &stored], &[("main.tf", &config)])).cause, Some("duplicate"));
    assert_eq!(collision(&with(&[named("aws_iam_role.gone", "other")], ROLE)).cause, Some("not-in-state"));
}

#[test]
fn a_name_held_by_the_next_index_is_moved_and_told_once() {
    let config = "locals {\n  teams = [\"green\", \"blue\"]\n}\nresource \"aws_iam_role\" \"app\" {\n  \
                  count = length(local.teams)\n  name  = local.teams[count.index]\n}\n";
    let objects = [("aws_iam_role.app[0]", "red"), ("aws_iam_role.app[1]", "green"), ("aws_iam_role.app[2]", "blue")];
    let state = state(&objects.map(|(address, name)| (address, format!(r#""name":"{name}""#), "")));
    let errors = ["app[0],", "app[1],"].map(|instance| ERROR.replace("app,", instance)).join("\n");
    let findings = explain(&[&errors, &state], &[("main.tf", config)]).findings;
    assert_eq!(findings.iter().map(Finding::follows_another).collect::<Vec<_>>(), [false, true]);
    assert_eq!((collision(&findings[0]).cause, findings[0].fixes[0].commands.len()), (Some("index-shift"), 3));
}
