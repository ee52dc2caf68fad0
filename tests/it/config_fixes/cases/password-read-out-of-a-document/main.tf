resource "random_password" "cache" {
  length = 24
}

resource "vault_kv_secret_v2" "cache" {
  mount = "kv"
  name  = "cache"
  data_json = jsonencode({
    token = random_password.cache.result
    host  = aws_elasticache_replication_group.cache.primary_endpoint_address
  })
}

locals {
  cache = jsondecode(vault_kv_secret_v2.cache.data_json)
}

resource "aws_elasticache_replication_group" "cache" {
  replication_group_id       = "cache"
  description                = "Sessions"
  transit_encryption_enabled = true
  auth_token                 = local.cache["token"]
}
