//! Which resources need a name that no other object has, and which attributes identify or replace them.

/// How the objects of one resource type are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameRule {
    /// The argument that must be unique. In a nested block it is written `metadata.name`.
    pub argument: &'static str,
    /// The argument that has the provider generate the rest of the name.
    pub prefix: Option<&'static str>,
    /// Arguments that say where the name must be unique, beside those that every type shares.
    scope: &'static [&'static str],
}

impl NameRule {
    /// Whether a change of this argument puts the new object where the old name is free.
    pub fn is_scoped_by(&self, argument: &str) -> bool {
        self.scope.contains(&argument) || PLACES.contains(&argument)
    }

    const fn within(self, scope: &'static [&'static str]) -> NameRule {
        NameRule { scope, ..self }
    }
}

const fn fixed(argument: &'static str) -> NameRule {
    NameRule { argument, prefix: None, scope: &[] }
}

const fn prefixed(argument: &'static str, prefix: &'static str) -> NameRule {
    NameRule { argument, prefix: Some(prefix), scope: &[] }
}

const PLACES: &[&str] = &["region", "project", "resource_group_name", "metadata.namespace"];
const NAME: NameRule = fixed("name");
const NAME_OR_PREFIX: NameRule = prefixed("name", "name_prefix");

/// Each rule, with the types that follow it.
const RULES: &[(NameRule, &str)] = &[
    (
        NAME_OR_PREFIX,
        "aws_alb aws_alb_target_group aws_autoscaling_group aws_cloudwatch_log_group aws_db_option_group \
         aws_db_parameter_group aws_db_subnet_group aws_docdb_cluster_parameter_group aws_docdb_subnet_group aws_elb \
         aws_iam_instance_profile aws_iam_policy aws_iam_role aws_iam_server_certificate aws_kms_alias \
         aws_launch_configuration aws_launch_template aws_lb aws_lb_target_group aws_neptune_subnet_group \
         aws_rds_cluster_parameter_group aws_secretsmanager_secret aws_sfn_state_machine aws_sns_topic aws_sqs_queue \
         google_compute_instance_template google_compute_region_instance_template \
         google_compute_region_ssl_certificate google_compute_ssl_certificate",
    ),
    (NAME_OR_PREFIX.within(&["vpc_id"]), "aws_security_group"),
    (NAME_OR_PREFIX.within(&["event_bus_name"]), "aws_cloudwatch_event_rule"),
    (NAME_OR_PREFIX.within(&["cluster", "location", "zone"]), "google_container_node_pool"),
    (prefixed("node_group_name", "node_group_name_prefix").within(&["cluster_name"]), "aws_eks_node_group"),
    (prefixed("bucket", "bucket_prefix"), "aws_s3_bucket"),
    (prefixed("identifier", "identifier_prefix"), "aws_db_instance aws_rds_cluster_instance"),
    (
        prefixed("cluster_identifier", "cluster_identifier_prefix"),
        "aws_docdb_cluster aws_neptune_cluster aws_rds_cluster",
    ),
    (prefixed("key_name", "key_name_prefix"), "aws_key_pair"),
    (
        NAME,
        "aws_athena_workgroup aws_backup_vault aws_cloudformation_stack aws_cloudfront_cache_policy \
         aws_cloudfront_function aws_cloudtrail aws_codebuild_project aws_dynamodb_table aws_ecr_repository \
         aws_eks_cluster aws_elasticache_parameter_group aws_elasticache_subnet_group aws_glue_catalog_database \
         aws_iam_group aws_iam_user aws_kinesis_firehose_delivery_stream aws_kinesis_stream aws_ssm_document \
         aws_ssm_parameter google_compute_address google_compute_backend_service google_compute_firewall \
         google_compute_forwarding_rule google_compute_global_address google_compute_global_forwarding_rule \
         google_compute_health_check google_compute_image google_compute_managed_ssl_certificate \
         google_compute_network google_compute_region_instance_group_manager google_compute_router \
         google_compute_subnetwork google_compute_target_https_proxy google_compute_url_map google_dns_managed_zone \
         google_pubsub_subscription google_pubsub_topic google_redis_instance google_sql_database_instance \
         google_storage_bucket azurerm_application_gateway azurerm_container_registry azurerm_key_vault \
         azurerm_kubernetes_cluster azurerm_lb azurerm_linux_virtual_machine azurerm_linux_virtual_machine_scale_set \
         azurerm_linux_web_app azurerm_log_analytics_workspace azurerm_managed_disk azurerm_mssql_server \
         azurerm_network_interface azurerm_network_security_group azurerm_postgresql_flexible_server \
         azurerm_public_ip azurerm_resource_group azurerm_service_plan azurerm_storage_account \
         azurerm_user_assigned_identity azurerm_virtual_machine azurerm_virtual_network \
         azurerm_windows_virtual_machine azurerm_windows_web_app",
    ),
    (
        NAME.within(&["location", "zone"]),
        "google_cloud_run_service google_cloud_run_v2_service google_compute_disk google_compute_instance \
         google_compute_instance_group google_compute_instance_group_manager google_container_cluster",
    ),
    (NAME.within(&["cluster"]), "aws_ecs_service"),
    (NAME.within(&["scope"]), "aws_wafv2_ip_set aws_wafv2_rule_group aws_wafv2_web_acl"),
    (NAME.within(&["kubernetes_cluster_id"]), "azurerm_kubernetes_cluster_node_pool"),
    (NAME.within(&["virtual_network_name"]), "azurerm_subnet"),
    (NAME.within(&["namespace"]), "helm_release"),
    (fixed("function_name"), "aws_lambda_function"),
    (fixed("fargate_profile_name").within(&["cluster_name"]), "aws_eks_fargate_profile"),
    (fixed("cluster_id"), "aws_elasticache_cluster"),
    (fixed("replication_group_id"), "aws_elasticache_replication_group"),
    (fixed("cluster_identifier"), "aws_redshift_cluster"),
    (fixed("cluster_name"), "aws_msk_cluster"),
    (fixed("domain_name"), "aws_elasticsearch_domain aws_opensearch_domain"),
    (fixed("account_id"), "google_service_account"),
    (fixed("dataset_id"), "google_bigquery_dataset"),
    (fixed("secret_id"), "google_secret_manager_secret"),
    (
        prefixed("metadata.name", "metadata.generate_name"),
        "kubernetes_config_map kubernetes_cron_job kubernetes_daemon_set kubernetes_daemonset kubernetes_deployment \
         kubernetes_ingress kubernetes_job kubernetes_namespace kubernetes_persistent_volume_claim kubernetes_pod \
         kubernetes_secret kubernetes_service kubernetes_service_account kubernetes_stateful_set \
         kubernetes_storage_class",
    ),
    (
        fixed("metadata.name"),
        "kubernetes_cluster_role kubernetes_cluster_role_binding kubernetes_persistent_volume kubernetes_role \
         kubernetes_role_binding",
    ),
];

/// The rule of a type whose objects are known to need a name of their own.
pub fn name_argument(type_name: &str) -> Option<NameRule> {
    static BY_TYPE: std::sync::LazyLock<rustc_hash::FxHashMap<&str, NameRule>> = std::sync::LazyLock::new(|| {
        RULES.iter().flat_map(|(rule, types)| types.split_whitespace().map(move |name| (name, *rule))).collect()
    });
    // The Kubernetes provider offers most types again under their API version.
    let unversioned = type_name.strip_suffix("_v1").filter(|name| name.starts_with("kubernetes_"));
    BY_TYPE.get(unversioned.unwrap_or(type_name)).copied()
}

/// Every type that has a rule.
pub fn named_types() -> impl Iterator<Item = &'static str> {
    RULES.iter().flat_map(|(_, types)| types.split_whitespace())
}

/// Whether modules usually give the type `create_before_destroy`, as it cannot be deleted while it is in use.
pub fn is_usually_created_first(type_name: &str) -> bool {
    const ENDINGS: &str = "_autoscaling_group _certificate _instance_template _launch_configuration _launch_template \
                           _node_group _node_pool _option_group _parameter_group aws_security_group _target_group";
    ENDINGS.split_whitespace().any(|ending| type_name.ends_with(ending))
}

/// Whether the objects of a type clash by what they apply to, so that no new name can part them.
pub fn is_nameless(type_name: &str) -> bool {
    const TYPES: &str = "aws_alb_listener aws_alb_listener_rule aws_lb_listener aws_lb_listener_rule \
                         aws_network_acl_rule aws_route aws_security_group_rule aws_vpc_security_group_egress_rule \
                         aws_vpc_security_group_ingress_rule azurerm_key_vault_access_policy azurerm_role_assignment";
    type_name.ends_with("_association") || TYPES.split_whitespace().any(|nameless| nameless == type_name)
}

/// The argument whose only purpose is to have the resource replaced when it changes. No API stands behind it.
pub fn trigger_argument(type_name: &str) -> Option<&'static str> {
    match type_name {
        "terraform_data" => Some("triggers_replace"),
        "null_resource" | "time_offset" | "time_rotating" | "time_sleep" | "time_static" => Some("triggers"),
        _ => type_name.starts_with("random_").then_some("keepers"),
    }
}

/// Whether providers commonly mark an argument of this name as sensitive.
pub fn is_secret_argument(name: &str) -> bool {
    const ENDINGS: &str = "password passphrase secret secret_string secret_data token access_key api_key private_key \
                           private_key_pem secret_key shared_key connection_string";
    let name = name.to_lowercase();
    ENDINGS.split_whitespace().any(|ending| name.ends_with(ending))
}

/// Whether other resources commonly take this attribute, so that an equal value in one of them came from it.
pub fn is_identity(attribute: &str) -> bool {
    const IDENTITIES: &str = "id arn name self_link unique_id qualified_arn key_id email endpoint dns_name private_ip \
                              public_ip principal_id hex result output image_id";
    IDENTITIES.split_whitespace().any(|identity| identity == attribute)
}
