//! What the name of a type or attribute usually means, where no schema or table says.

/// Whether modules usually give the type `create_before_destroy`, as it cannot be deleted while it is in use.
pub fn is_usually_created_first(type_name: &str) -> bool {
    const ENDINGS: &str = "_autoscaling_group _certificate _instance_template _launch_configuration _launch_template \
                           _node_group _node_pool _option_group _parameter_group aws_security_group _target_group";
    ENDINGS.split_whitespace().any(|ending| type_name.ends_with(ending))
}

/// Whether the provider may give back a name in another spelling: without its last dot, or in lower case.
pub fn may_respell(type_name: &str, name: &str) -> bool {
    const LOWER_CASE: &str =
        "aws_db_ aws_docdb_ aws_elasticache_ aws_memorydb_ aws_neptune_ aws_rds_ aws_redshift_ aws_route53_";
    name.ends_with('.')
        || name.contains(char::is_uppercase) && LOWER_CASE.split(' ').any(|it| type_name.starts_with(it))
}

/// The argument whose only purpose is to have the resource replaced when it changes. No API stands behind it.
pub fn trigger_argument(type_name: &str) -> Option<&'static str> {
    match type_name {
        "terraform_data" => Some("triggers_replace"),
        "null_resource" | "time_offset" | "time_rotating" | "time_sleep" | "time_static" => Some("triggers"),
        _ => type_name.starts_with("random_").then_some("keepers"),
    }
}

/// Whether other resources commonly take this attribute, so that an equal value in one of them came from it.
pub fn is_identity(attribute: &str) -> bool {
    const IDENTITIES: &str = "id arn name self_link unique_id qualified_arn key_id email endpoint dns_name private_ip \
                              public_ip principal_id hex result output image_id";
    IDENTITIES.split_whitespace().any(|identity| identity == attribute)
}
