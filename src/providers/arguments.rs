//! Which arguments are easy to change, and which are structural.

/// What an argument means to the object that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// It only describes the object, as a tag does.
    Descriptive,
    Ordinary,
    /// The object cannot exist or be reached without it, as with `vpc_id`.
    Structural,
}

/// The last word of a descriptive argument's name.
const DESCRIPTIVE: &[&str] = &["tag", "tags", "labels", "annotations", "description", "comment"];

/// How a structural argument's name ends, in the singular and without `_id`, `_arn` or `_name`.
const STRUCTURAL: &[&str] = &[
    "vpc",
    "subnet",
    "subnet_group",
    "network",
    "subnetwork",
    "vpc_zone_identifier",
    "zone",
    "region",
    "location",
    "project",
    "resource_group",
    "parent",
    "cluster",
    "role",
    "instance_profile",
    "launch_template",
    "launch_configuration",
    "load_balancer",
    "rest_api",
    "oidc_provider",
    "host",
    "endpoint",
    "token",
    "ca_certificate",
    "client_certificate",
    "client_key",
];

/// `path` is an argument with the blocks and keys around it, joined by dots.
pub fn weight(path: &str) -> Weight {
    let ends_with_word =
        |name: &str, word: &&str| name.strip_suffix(word).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'));
    let is_structural = |name: &str| {
        let singular = name.trim_end_matches('s');
        let stem = ["_id", "_arn", "_name"].iter().find_map(|ending| singular.strip_suffix(ending)).unwrap_or(singular);
        STRUCTURAL.iter().any(|word| ends_with_word(stem, word))
    };
    if path.split('.').any(|name| DESCRIPTIVE.iter().any(|word| ends_with_word(name, word))) {
        Weight::Descriptive
    } else if path.split('.').any(is_structural) {
        Weight::Structural
    } else {
        Weight::Ordinary
    }
}

/// A part of a resource that can also be written as a resource of its own.
#[derive(Debug, PartialEq, Eq)]
pub struct Separable {
    pub type_name: &'static str,
    /// The arguments or nested blocks that make the part.
    pub arguments: &'static [&'static str],
    /// What people call it.
    pub noun: &'static str,
    pub separate_type: &'static str,
}

const fn part(
    type_name: &'static str,
    arguments: &'static [&'static str],
    noun: &'static str,
    separate_type: &'static str,
) -> Separable {
    Separable { type_name, arguments, noun, separate_type }
}

pub const SECURITY_GROUP_RULES: Separable =
    part("aws_security_group", &["ingress", "egress"], "inline rules", "aws_security_group_rule");

const SEPARABLE: &[Separable] = &[
    SECURITY_GROUP_RULES,
    part("aws_network_acl", &["ingress", "egress"], "inline rules", "aws_network_acl_rule"),
    part("aws_route_table", &["route"], "inline routes", "aws_route"),
    part("aws_iam_role", &["inline_policy"], "inline policies", "aws_iam_role_policy"),
    part("aws_iam_role", &["managed_policy_arns"], "managed policies", "aws_iam_role_policy_attachment"),
    part("aws_s3_bucket", &["policy"], "policy", "aws_s3_bucket_policy"),
    part("aws_sqs_queue", &["policy"], "policy", "aws_sqs_queue_policy"),
    part("aws_sqs_queue", &["redrive_allow_policy"], "redrive allow policy", "aws_sqs_queue_redrive_allow_policy"),
    part("aws_sns_topic", &["policy"], "policy", "aws_sns_topic_policy"),
    part("aws_kms_key", &["policy"], "policy", "aws_kms_key_policy"),
    part("aws_secretsmanager_secret", &["policy"], "policy", "aws_secretsmanager_secret_policy"),
    part("azurerm_network_security_group", &["security_rule"], "inline rules", "azurerm_network_security_rule"),
    part("azurerm_route_table", &["route"], "inline routes", "azurerm_route"),
    part("azurerm_key_vault", &["access_policy"], "access policies", "azurerm_key_vault_access_policy"),
];

/// The parts of a type that can stand alone.
pub fn separable_parts(type_name: &str) -> impl Iterator<Item = &'static Separable> {
    SEPARABLE.iter().filter(move |part| part.type_name == type_name)
}

/// Whether an attribute is a name that comes back as it was given.
pub fn is_given_name(attribute: &str) -> bool {
    matches!(attribute, "name" | "bucket" | "identifier" | "cluster_identifier") || attribute.ends_with("_name")
}

/// The inputs that a module's output of this name usually repeats, likeliest first.
pub fn inputs_repeated_by(output: &str) -> impl Iterator<Item = &str> {
    std::iter::once(output).chain((output == "cluster_name").then_some("name"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_go_by_whole_words() {
        for (path, expected) in [
            ("private_subnet_tags.Cluster", Weight::Descriptive),
            ("vpc_config.subnet_ids", Weight::Structural),
            ("oidc_providers.main.provider_arn", Weight::Structural),
            ("cluster_ca_certificate", Weight::Structural),
            ("ghost", Weight::Ordinary),
            ("environment.variables.QUEUE", Weight::Ordinary),
        ] {
            assert_eq!(weight(path), expected, "{path}");
        }
    }
}
