//! The words that say nothing about a user. In code, whatever is not listed here is taken for a name.

/// The words of Terraform's language and of the names of its steps.
const KEYWORDS: &str = "\
    action check config_path count create_before_destroy data dependencies dependency depends_on dynamic each \
    ephemeral false for for_each id if ignore_changes import in index key lifecycle local locals module null output \
    path provider providers replace_triggered_by resource self true value var variable";

/// What the resource types of well-known public providers start with.
const PROVIDERS: &str = "\
    alicloud ansible archive auth0 aws awscc azapi azuread azuredevops azurerm cloudflare cloudinit consul databricks \
                         datadog digitalocean dns docker external github gitlab google grafana hcloud helm http ibm \
                         kubectl kubernetes linode local mongodbatlas mysql newrelic nomad null oci okta openstack \
                         pagerduty postgresql proxmox random snowflake template terraform tfe time tls vault vsphere";

const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_keyword(word: &str) -> bool {
    has(KEYWORDS, word)
}

pub fn is_public_provider(name: &str) -> bool {
    has(PROVIDERS, name)
}

pub fn is_public_type(word: &str) -> bool {
    word.split_once('_').map_or(matches!(word, "external" | "http"), |(provider, _)| is_public_provider(provider))
}

/// A namespace on a public registry may still be the user's own, so the provider must be well known too.
pub fn is_public_source(source: &str) -> bool {
    let path = PUBLIC_REGISTRIES.iter().find_map(|registry| source.strip_prefix(registry));
    is_public_provider(source)
        || path.and_then(|path| path.split_once('/')).is_some_and(|(namespace, name)| {
            is_public_provider(name.trim_end_matches("-beta"))
                && [name, "hashicorp", "opentofu", "-"].contains(&namespace)
        })
}

pub fn is_extension(word: &str) -> bool {
    has("tf tofu tfvars tfstate tfplan hcl json txt log dot auto backup", word)
}

/// The parts of a path that Terraform, Terragrunt or a remedy chose.
pub fn is_standard_in_path(word: &str) -> bool {
    has("terraform terragrunt modules error graph plan state tfplan", word)
}
