//! What the name of an argument says about its use, in any provider or module.

use rustc_hash::FxHashMap;

use super::Block;

/// How much an argument needs the object whose value it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It only describes its own object, as a tag does.
    Label,
    /// It is text to the cloud, as an environment variable is, so the other object may come later.
    Mention,
    Unknown,
    /// The cloud looks the other object up, so that must exist first.
    Link,
}

const LABELS: &str = "tag tags labels annotations description comment";
/// Whatever stands inside these is text.
const TEXTS: &str = "environment variables vars app_settings statement condition triggers keepers triggers_replace";
/// The last words of arguments that hold text.
const TEXT_VALUES: &str = "value values origins urls uris url uri password data script command args content body string \
                           definition definitions source_arn audience";
/// What an object cannot exist or be reached without, in the singular and with no `_id`, `_arn` or `_name`.
const STRUCTURAL: &str = "vpc subnet subnet_group network subnetwork vpc_zone_identifier zone region location project \
                          resource_group parent cluster role instance_profile launch_template launch_configuration \
                          load_balancer rest_api oidc_provider host endpoint token ca_certificate client_certificate \
                          key";
const IDENTIFYING: &str = "id arn name identifier link email url alias";
/// The settings of a provider that say which system it manages.
const ENDPOINTS: &str = "host endpoint url address server kubernetes subscription_id";
/// The last words of types that only join two objects, or give one a setting.
const JOINS: &str = "attachment association membership member binding assignment grant grants permission permissions";

/// The fields that one rule resource cannot have beside another group: ranges, and the group itself.
pub const RULE_SOURCES: [&[&str]; 2] = [&["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"], &["self"]];

fn ends_with_any(name: &str, words: &str) -> bool {
    let mut words = words.as_bytes().split(|&byte| byte == b' ');
    words.any(|word| matches!(name.as_bytes().strip_suffix(word), Some([] | [.., b'_'])))
}

/// `role` for `role_arns`.
fn stem(name: &str) -> &str {
    let singular = name.trim_end_matches('s');
    singular.rsplit_once('_').filter(|(_, last)| ends_with_any(last, IDENTIFYING)).map_or(singular, |(stem, _)| stem)
}

/// `path` is an argument with the blocks and keys around it, joined by dots.
pub fn need(path: &str) -> Need {
    let has = |words| path.split('.').any(|name| ends_with_any(name, words));
    // A policy's principals must exist, and Kubernetes itself reads the annotations under its own prefix.
    if has("principals Principal") || path.contains("annotations.kubernetes.io/") {
        Need::Link
    } else if has(LABELS) {
        Need::Label
    } else if has(TEXTS) || path.rsplit('.').take(1).any(|last| ends_with_any(last, TEXT_VALUES)) {
        Need::Mention
    } else {
        Need::Unknown
    }
}

pub fn is_structural(path: &str) -> bool {
    need(path) != Need::Label && path.split('.').any(|name| ends_with_any(stem(name), STRUCTURAL))
}

/// Whether an attribute stands for the object itself, as `function_name` does and a subnet's `vpc_id` does not.
pub fn identifies(type_name: &str, attribute: &str) -> bool {
    attribute.split('_').all(|word| ends_with_any(word, IDENTIFYING) || type_name.split('_').any(|own| own == word))
}

/// Whether an argument takes the id of another object.
pub fn is_identifier(path: &str) -> bool {
    ends_with_any(path.rsplit('.').next().unwrap_or(path).trim_end_matches('s'), "id arn link parent scope")
}

/// `pool` for `google_compute_target_pool`.
fn subject_of_type(type_name: &str) -> &str {
    let is_version = |word: &&str| word.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    type_name.rsplit('_').find(|word| !is_version(word)).unwrap_or_default().trim_end_matches('s')
}

/// `pool` for `target_pool_ids`.
fn subject_of_argument(name: &str) -> &str {
    stem(name).rsplit(['_', '-']).next().unwrap_or_default()
}

/// Whether an argument is named after a type, as `target_pools` is after `google_compute_target_pool`.
pub fn is_named_after(path: &str, type_name: &str) -> bool {
    let is_subject = |name: &str| subject_of_argument(name) == subject_of_type(type_name);
    path.split('.')
        .any(|name| is_subject(name) || name.starts_with(char::is_uppercase) && is_subject(&snake_case(name)))
}

/// `project_name` for `ProjectName`.
fn snake_case(name: &str) -> String {
    let word_starts =
        |(at, letter): (usize, char)| (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain([letter]);
    name.char_indices().flat_map(word_starts).collect::<String>().to_lowercase()
}

/// The paths of the arguments that are named after a type, shortest first.
pub fn named_after<'a>(schema: &'a Block, type_name: &str) -> &'a [String] {
    const DEEPEST: usize = 3;
    let by_subject = schema.by_subject.get_or_init(|| {
        let (mut level, mut found) = (vec![(String::new(), schema)], FxHashMap::<_, Vec<_>>::default());
        for _ in 0..DEEPEST {
            for (outer, block) in std::mem::take(&mut level) {
                for argument in block.attributes.iter().filter(|it| it.is_argument() || it.is_block) {
                    let path = format!("{outer}{}", argument.name);
                    level.extend(argument.nested.as_deref().map(|inner| (format!("{path}."), inner)));
                    found.entry(subject_of_argument(&argument.name).to_owned()).or_default().push(path);
                }
            }
        }
        found
    });
    by_subject.get(subject_of_type(type_name)).map_or(&[], Vec::as_slice)
}

/// Whether an argument lists the names that are admitted, which need not exist yet.
pub fn is_allow_list(path: &str) -> bool {
    path.rsplit('.').next().is_some_and(|name| name.starts_with("allowed_")) && !is_identifier(path)
}

/// Whether an argument says what an object is made from, as a snapshot or a source database does.
pub fn is_source(path: &str) -> bool {
    path.starts_with("source_") || path.starts_with("snapshot_") || path.starts_with("replicate_source")
}

/// Whether a type permits something, which is the usual reason for a `depends_on` on it.
pub fn permits(type_name: &str) -> bool {
    only_joins(type_name)
        || ends_with_any(type_name, "access policy project_service registration networking_connection peering")
}

/// Whether an attribute is an address on the network, which a cloud seldom checks.
pub fn is_host(attribute: &str) -> bool {
    ends_with_any(attribute, "uri url hostname fqdn endpoint domain_name host cname")
}

/// Whether an argument only words something of its own object, which is often named after another.
pub fn is_wording(path: &str) -> bool {
    ends_with_any(
        path.rsplit('.').next().unwrap_or(path),
        "prefix suffix label path title display_name friendly_name subject",
    )
}

/// Whether the alias of a provider says that it is for setting up what the others need.
pub fn is_for_setup(alias: &str) -> bool {
    ends_with_any(alias, "admin bootstrap init management master org organization root setup")
}

pub fn is_endpoint(setting: &str) -> bool {
    ends_with_any(setting, ENDPOINTS)
}

/// Whether a type is a network or a gateway, in which services leave objects that no state knows of.
pub fn is_network(type_name: &str) -> bool {
    ends_with_any(type_name, "vpc vcn network subnet subnetwork internet_gateway")
}

/// Whether a type gives access to another object, so that what uses that object may fail without it.
pub fn grants_access(type_name: &str) -> bool {
    ends_with_any(type_name, "access access_policy role_policy policy_attachment key_policy bucket_policy")
}

pub fn only_joins(type_name: &str) -> bool {
    ends_with_any(type_name, JOINS)
}

/// Whether an attribute is a name that comes back as it was given.
pub fn is_given_name(attribute: &str) -> bool {
    matches!(attribute, "name" | "bucket" | "identifier" | "cluster_identifier") || attribute.ends_with("_name")
}

/// The inputs that a module's output of this name usually repeats, likeliest first.
pub fn inputs_repeated_by(output: &str) -> impl Iterator<Item = &str> {
    [output].into_iter().filter(|it| is_given_name(it)).chain((output == "cluster_name").then_some("name"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_by_whole_words() {
        for (path, expected, structural) in [
            ("private_subnet_tags.Cluster", Need::Label, false),
            ("vpc_config.subnet_ids", Need::Unknown, true),
            ("oidc_providers.main.provider_arn", Need::Unknown, true),
            ("ghost", Need::Unknown, false),
            ("environment.variables.QUEUE", Need::Mention, false),
            ("statement.principals.identifiers", Need::Link, false),
        ] {
            assert_eq!((need(path), is_structural(path)), (expected, structural), "{path}");
        }
        assert!(identifies("aws_lambda_function", "function_name") && !identifies("aws_subnet", "vpc_id"));
        assert!(
            is_named_after("spec.secret_names", "kubernetes_secret_v1") && !is_named_after("secretary", "a_secret")
        );
    }
}
