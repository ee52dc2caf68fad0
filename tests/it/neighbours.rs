//! Replacements, name collisions and interrupted destroys.

mod collision;
mod destroy;
mod in_use;
mod loops;
mod plan_text;
mod real_plans;
mod replacement;

use tfknot::report::{Detail, Finding, Replacement};
use tfknot::{Options, Report};

use crate::support::{explain, sample, try_explain};

/// The one finding that the inputs hold.
fn only(pastes: &[&str], files: &[(&str, &str)]) -> Finding {
    let mut findings = explain(pastes, files).findings;
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}

fn of_sample(path: &str) -> Finding {
    only(&[&std::fs::read_to_string(sample(path)).unwrap()], &[])
}

fn replacement(finding: &Finding) -> &Replacement {
    match &finding.detail {
        Detail::Replacement(replacement) => replacement,
        other => panic!("expected a replacement, found a {}", other.kind()),
    }
}

fn replacement_of<'a>(report: &'a Report, address: &str) -> &'a Finding {
    let is_it = |finding: &&Finding| matches!(&finding.detail, Detail::Replacement(found) if found.address.as_deref() == Some(address));
    report.findings.iter().find(is_it).unwrap_or_else(|| panic!("{address} is not replaced"))
}

/// The lines that a finding's fix adds.
fn added(finding: &Finding, fix: usize) -> Vec<String> {
    let (old, new) = (&finding.fixes[fix].edits[0].file.text, written(finding, fix));
    new.lines().filter(|line| !old.lines().any(|it| it == *line)).map(|line| line.trim().to_owned()).collect()
}

/// The first file that a finding's fix edits, as it is afterwards.
fn written(finding: &Finding, fix: usize) -> String {
    finding.fixes[fix].edits.first().unwrap_or_else(|| panic!("no edits: {finding:#?}")).edited()
}

/// A state of objects, each with its attributes as JSON and the block that it depends on.
fn state(objects: &[(&str, String, &str)]) -> String {
    let resource = |(address, attributes, dependency): &(&str, String, &str)| {
        let (block, key) = address.trim_end_matches(']').split_once('[').unwrap_or((address, "null"));
        let (type_name, name) = block.split_once('.').unwrap();
        let dependencies = Vec::from_iter(Some(dependency).filter(|it| !it.is_empty()));
        format!(
            r#"{{"mode":"managed","type":"{type_name}","name":"{name}",
            "provider":"provider[\"registry.terraform.io/hashicorp/aws\"]",
            "instances":[{{"index_key":{key},"attributes":{{{attributes}}},"dependencies":{dependencies:?}}}]}}"#
        )
    };
    let resources = objects.iter().map(resource).collect::<Vec<_>>().join(",");
    format!(r#"{{"version":4,"terraform_version":"1.9.8","serial":1,"lineage":"x","resources":[{resources}]}}"#)
}

fn assert_not_explained(paste: &str) {
    let result = try_explain(&[paste], &[], &Options::default());
    assert!(result.is_err(), "{paste}\n{result:#?}");
}
