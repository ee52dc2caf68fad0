//! Which types usually refer to which, and which provider serves a type. Only a prior: any block can name any other.

use std::sync::{LazyLock, OnceLock};

use super::table::{Table, canonical};

/// One line for each type, sorted: the type, then the types that it refers to, without the provider's prefix.
const TABLE: &str = include_str!("relations.txt");

pub(super) static AWAITED: Table = Table::new(include_str!("data/awaited.txt"));

/// Data sources that describe the caller, and take no arguments to speak of.
const SURROUNDINGS: [&str; 10] = [
    "aws_availability_zones",
    "aws_caller_identity",
    "aws_default_tags",
    "aws_partition",
    "aws_region",
    "azuread_client_config",
    "azurerm_client_config",
    "azurerm_subscription",
    "google_client_config",
    "google_client_openid_userinfo",
];

pub fn describes_surroundings(type_name: &str) -> bool {
    SURROUNDINGS.contains(&type_name)
}

/// The inputs that modules, by convention, pass to every resource of a type that has the argument.
pub fn module_wide_inputs(type_name: &str) -> impl Iterator<Item = &'static str> + use<> {
    let only_joins =
        ["_attachment", "_association", "_rule", "_role_policy"].iter().any(|end| type_name.ends_with(end));
    let (provider, is_global) = (provider_name(type_name), type_name.starts_with("aws_iam_"));
    let inputs = [
        ("tags", matches!(provider, "aws" | "azurerm") && !only_joins),
        ("region", provider == "aws" && !is_global),
        ("project_id", provider == "google"),
        ("location", provider == "azurerm" && !only_joins),
        ("resource_group_name", provider == "azurerm"),
    ];
    inputs.into_iter().filter_map(|(name, is_taken)| is_taken.then_some(name))
}

/// How two well-known types usually stand to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Refers,
    /// The first refers to the second by way of other types.
    LeadsTo,
    /// The second refers or leads to the first.
    Reversed,
    Unrelated,
    /// One is not in the table, or they are of different providers.
    Unknown,
}

/// Types that wait for those of another provider, by how their names end: a chart defines the kinds of manifests, and
/// needs its cluster.
const ACROSS_PROVIDERS: [(&str, &str); 6] = [
    ("_manifest", "helm_release"),
    ("helm_release", "kubernetes_namespace"),
    ("helm_release", "kubernetes_secret"),
    ("helm_release", "_cluster"),
    ("helm_release", "_node_group"),
    ("helm_release", "_node_pool"),
];

/// Whether one type is known to need a `depends_on` for another.
pub fn awaits(waiter: &str, awaited: &str) -> bool {
    AWAITED.rows(waiter).flatten().any(|name| name == canonical(awaited))
}

/// Whether an object that is named in the settings of another has to exist first, as what a chart's pods use does.
pub fn needs_what_it_names(user: &str, named: &str) -> bool {
    user == "helm_release" && provider_name(named) == "kubernetes"
}

impl Relation {
    pub fn between(first: &str, second: &str) -> Relation {
        let refers = |from: &str, to: &str| {
            let [from, to] = [from, to].map(|name| name.trim_end_matches("_v1"));
            ACROSS_PROVIDERS.iter().any(|(user, used)| from.ends_with(user) && to.ends_with(used))
        };
        match Kinship::of(first).zip(Kinship::of(second)) {
            _ if refers(first, second) => Relation::Refers,
            _ if refers(second, first) => Relation::Reversed,
            Some((first, second)) => first.to(second),
            None => Relation::Unknown,
        }
    }
}

/// What one well-known type refers to, as lines of the table.
#[derive(PartialEq)]
pub struct Kinship {
    line: usize,
    /// Those that it refers to come first.
    leads_to: Vec<usize>,
    referred: usize,
}

impl Kinship {
    pub fn of(type_name: &str) -> Option<&'static Kinship> {
        static ALL: LazyLock<Vec<OnceLock<Kinship>>> =
            LazyLock::new(|| lines().iter().map(|_| OnceLock::new()).collect());
        let line = line_of(type_name.strip_suffix("_v1").unwrap_or(type_name))?;
        Some(ALL[line].get_or_init(|| Kinship::of_line(line)))
    }

    fn of_line(line: usize) -> Kinship {
        let mut leads_to: Vec<_> = referred_by(line).collect();
        let (referred, mut followed) = (leads_to.len(), 0);
        while let Some(&next) = leads_to.get(followed) {
            let new: Vec<_> = referred_by(next).filter(|line| !leads_to.contains(line)).collect();
            leads_to.extend(new);
            followed += 1;
        }
        Kinship { line, leads_to, referred }
    }

    pub fn to(&self, other: &Kinship) -> Relation {
        match self.leads_to.iter().position(|&line| line == other.line) {
            _ if self.line == other.line
                || provider_name(lines()[self.line].0) != provider_name(lines()[other.line].0) =>
            {
                Relation::Unknown
            }
            Some(rank) if rank < self.referred => Relation::Refers,
            Some(_) => Relation::LeadsTo,
            None if other.leads_to.contains(&self.line) => Relation::Reversed,
            None => Relation::Unrelated,
        }
    }
}

/// Whether a type's name says that it belongs to the provider, given by its name or its source address.
pub fn serves(provider: &str, type_name: &str) -> bool {
    let name = provider.rsplit('/').next().unwrap_or(provider);
    provider_name(type_name) == name.strip_suffix("-beta").unwrap_or(name)
}

/// What a well-known type is a type of, such as `subnet` for `aws_subnet`. Empty for other types.
pub fn subject(type_name: &str) -> &str {
    line_of(type_name).and_then(|_| type_name.split_once('_')).map_or("", |(_, subject)| subject)
}

/// The name of the provider that a type belongs to, unless its block says otherwise.
pub fn provider_name(type_name: &str) -> &str {
    type_name.split('_').next().unwrap_or(type_name)
}

fn lines() -> &'static [(&'static str, &'static str)] {
    static LINES: OnceLock<Vec<(&str, &str)>> = OnceLock::new();
    LINES.get_or_init(|| TABLE.lines().filter_map(|line| line.split_once(':')).collect())
}

fn line_of(type_name: &str) -> Option<usize> {
    lines().binary_search_by_key(&type_name, |&(name, _)| name).ok()
}

fn referred_by(line: usize) -> impl Iterator<Item = usize> {
    let (type_name, referred) = lines()[line];
    referred.split_whitespace().filter_map(move |subject| line_of(&format!("{}_{subject}", provider_name(type_name))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relation(from: &str, to: &str) -> Option<Relation> {
        Some(Kinship::of(from)?.to(Kinship::of(to)?))
    }

    #[test]
    fn the_table_is_sorted_and_names_only_its_own_types() {
        assert!(lines().is_sorted_by(|a, b| a.0 < b.0));
        assert_eq!(lines().len(), TABLE.lines().count());
        for (line, (type_name, referred)) in lines().iter().enumerate() {
            assert_eq!(referred_by(line).count(), referred.split_whitespace().count(), "{type_name}");
        }
    }

    #[test]
    fn relations_have_a_direction() {
        assert_eq!(relation("aws_autoscaling_group", "aws_launch_template"), Some(Relation::Refers));
        assert_eq!(relation("aws_autoscaling_group", "aws_iam_instance_profile"), Some(Relation::LeadsTo));
        assert_eq!(relation("aws_vpc", "aws_instance"), Some(Relation::Reversed));
        assert_eq!(relation("aws_vpc", "aws_key_pair"), Some(Relation::Unrelated));
        assert_eq!(relation("kubernetes_secret", "aws_eks_cluster"), Some(Relation::Unknown));
        assert_eq!(relation("null_resource", "aws_vpc"), None);
    }

    #[test]
    fn a_provider_serves_the_types_that_bear_its_name() {
        assert!(serves("registry.terraform.io/hashicorp/google-beta", "google_project"));
        assert!(serves("aws", "aws_vpc"));
        assert!(!serves("aws", "awscc_ec2_vpc"));
    }
}
