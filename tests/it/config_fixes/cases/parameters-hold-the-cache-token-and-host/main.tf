variable "environment" {
  type = string
}

variable "subnet_group" {
  type = string
}

locals {
  parameters = {
    token = random_password.cache.result
    host  = aws_elasticache_replication_group.sessions.primary_endpoint_address
    port  = "6379"
  }
}

resource "random_password" "cache" {
  length  = 40
  special = false
}

resource "aws_ssm_parameter" "cache" {
  for_each = local.parameters

  name  = "/${var.environment}/cache/${each.key}"
  type  = "SecureString"
  value = each.value
}

resource "aws_elasticache_replication_group" "sessions" {
  replication_group_id       = "sessions-${var.environment}"
  description                = "Web sessions"
  node_type                  = "cache.t4g.small"
  subnet_group_name          = var.subnet_group
  transit_encryption_enabled = true
  auth_token                 = aws_ssm_parameter.cache["token"].value
}
