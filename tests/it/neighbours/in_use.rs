//! Destroys that are refused.

use tfknot::report::{Certainty, Detail, Finding, InUse};

use super::{only, state, written};

const ID: &str = "arn:aws:elasticloadbalancing:eu-west-1:1:targetgroup/hunter2/0a1b";
const GROUP: &str = "resource \"aws_lb_target_group\" \"web\" {\n  name = \"web\"\n  port = 81\n}\n";
const LISTENER: &str = "resource \"aws_lb_listener\" \"http\" {\n  default_action {\n    \
                        target_group_arn = aws_lb_target_group.web.arn\n  }\n}\n";

fn error() -> String {
    format!(
        "Error: deleting ELBv2 Target Group ({ID}): ResourceInUse: '{ID}' is currently in use by a listener or a rule\n"
    )
}

fn in_use(finding: &Finding) -> &InUse {
    match &finding.detail {
        Detail::InUse(found) => found,
        other => panic!("expected an object in use, found a {}", other.kind()),
    }
}

fn group(dependency: &str) -> (&str, String, &str) {
    ("aws_lb_target_group.web", format!(r#""id":"{ID}","name":"web""#), dependency)
}

fn listener(dependency: &str) -> (&str, String, &str) {
    ("aws_lb_listener.http", format!(r#""default_action":[{{"target_group_arn":"{ID}"}}]"#), dependency)
}

fn with(log: &str, objects: &[(&str, String, &str)], config: &str) -> Finding {
    let finding = only(&[&format!("{log}{}", error()), &state(objects)], &[("main.tf", config)]);
    assert!(!format!("{finding:?}").contains("hunter2"));
    finding
}

#[test]
fn the_error_alone_gives_the_type_and_every_fix_under_its_assumption() {
    let finding = only(&[&error()], &[]);
    assert_eq!((in_use(&finding).cause, finding.certainty), (None, Certainty::Inferred));
    assert!(finding.headline.contains("aws_lb_target_group") && finding.explanation[0].contains("aws_lb_listener"));
    assert!(finding.fixes[0].summary.contains("name_prefix") && finding.fixes.iter().all(|it| it.assumption.is_some()));
}

#[test]
fn the_log_tells_the_object_by_its_id() {
    let log = format!("aws_lb_target_group.a: Destroying... [id=x]\naws_lb_target_group.b: Destroying... [id={ID}]\n");
    assert_eq!(in_use(&only(&[&(log + &error())], &[])).address.as_deref(), Some("aws_lb_target_group.b"));
}

#[test]
fn objects_that_share_an_id_are_told_by_their_types() {
    let log = "aws_db_subnet_group.web: Destroying... [id=web]\naws_iam_role.web: Destroying... [id=web]\n\
               Error: deleting RDS Subnet Group (web): Cannot delete it, as a database instance is still using it.\n";
    assert_eq!(in_use(&only(&[log], &[])).address.as_deref(), Some("aws_db_subnet_group.web"));
}

#[test]
fn a_plan_that_only_destroys_it_gets_no_edit_of_its_block() {
    let plan = "Terraform will perform the following actions:\n\n  # aws_lb_target_group.web will be destroyed\n  \
                - resource \"aws_lb_target_group\" \"web\" {\n    }\n\nPlan: 0 to add, 0 to change, 1 to destroy.\n";
    assert_eq!(in_use(&only(&[&format!("{plan}{}", error())], &[])).cause, Some("held-outside"));
}

#[test]
fn an_object_whose_block_was_renamed_is_moved() {
    let config = format!("{GROUP}{LISTENER}").replace("\"web\" {", "\"api\" {").replace(".web.", ".api.");
    let finding = with("", &[group(""), listener("aws_lb_target_group.web")], &config);
    assert!(written(&finding, 0).contains("from = aws_lb_target_group.web\n  to   = aws_lb_target_group.api"));
}

#[test]
fn a_replacement_creates_first_under_a_free_name() {
    let finding = with("", &[group(""), listener("aws_lb_target_group.web")], &format!("{GROUP}{LISTENER}"));
    assert_eq!(in_use(&finding).cause, Some("destroy-before-create"));
    let wait = ("aws_lb_target_group.web (destroy)".to_owned(), "aws_lb_listener.http".to_owned());
    assert_eq!(in_use(&finding).missing_waits, [wait]);
    let edited = written(&finding, 0);
    assert!(edited.contains("name_prefix = \"web-\"") && edited.contains("create_before_destroy = true"), "{edited}");
    assert!(finding.fixes[1].summary.contains("leaves you without aws_lb_listener.http"));
}

#[test]
fn a_name_that_changes_anyway_is_kept() {
    let config = format!("{}{LISTENER}", GROUP.replace("= \"web\"", "= \"web2\""));
    let finding = with("", &[group(""), listener("aws_lb_target_group.web")], &config);
    assert!(!written(&finding, 0).contains("name_prefix"));
}

#[test]
fn creating_first_is_not_offered_where_it_would_cycle() {
    let objects = [("aws_vpc.gone", String::new(), ""), group("aws_vpc.gone"), listener("aws_lb_target_group.web")];
    let finding = with("", &objects, &format!("{GROUP}{LISTENER}"));
    assert!(finding.fixes.iter().all(|fix| fix.edits.is_empty()) && finding.fixes[0].summary.contains("two applies"));
}

#[test]
fn the_user_of_a_removed_object_is_changed_first() {
    let config = LISTENER.replace("aws_lb_target_group.web.arn", "null");
    let finding = with("", &[group(""), listener("aws_lb_target_group.web")], &config);
    assert_eq!(in_use(&finding).cause, Some("removed-before-users"));
    assert_eq!(finding.fixes[0].commands, [["terraform", "apply", "-target=aws_lb_listener.http"]]);
}

#[test]
fn a_user_without_a_reference_lacks_the_dependency() {
    let config = format!("{GROUP}{}", LISTENER.replace("aws_lb_target_group.web.arn", "var.arn"));
    let finding = with("$ terraform destroy\n", &[group(""), listener("")], &config);
    assert_eq!((in_use(&finding).cause, finding.certainty), (Some("no-dependency"), Certainty::Derived));
    assert_eq!(finding.fixes[0].commands, [["terraform", "destroy", "-target=aws_lb_listener.http"]]);
}

#[test]
fn with_no_user_in_state_the_holder_is_outside_it() {
    let finding = with("", &[group("")], GROUP);
    assert_eq!((in_use(&finding).cause, finding.certainty), (Some("held-outside"), Certainty::Inferred));
}

#[test]
fn a_deposed_object_has_created_first_already() {
    let log = format!("aws_lb_target_group.web (deposed object 0a1b2c3d): Destroying... [id={ID}]\n");
    assert_eq!(in_use(&only(&[&(log + &error())], &[])).cause, Some("old-object-in-use"));
}

#[test]
fn a_network_is_likelier_held_from_outside_than_replaced() {
    let error = "aws_vpc.main: Destroying... [id=vpc-1]\nError: deleting EC2 VPC (vpc-1): DependencyViolation: The vpc \
                 'vpc-1' has dependencies and cannot be deleted.\n";
    let report = crate::support::explain(&[error], &[]);
    assert!(report.findings[0].fixes[0].summary.starts_with("Find what holds it"));
}
