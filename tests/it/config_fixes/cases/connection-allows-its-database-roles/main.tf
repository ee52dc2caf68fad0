variable "service" {
  type = string
}

variable "db_host" {
  type = string
}

resource "vault_mount" "db" {
  path = "database"
  type = "database"
}

resource "vault_database_secret_backend_connection" "postgres" {
  backend = vault_mount.db.path
  name    = "${var.service}-postgres"

  allowed_roles = [
    vault_database_secret_backend_role.reader.name,
    vault_database_secret_backend_static_role.migrator.name,
  ]

  postgresql {
    connection_url = "postgresql://{{username}}:{{password}}@${var.db_host}/${var.service}"
  }
}

resource "vault_database_secret_backend_role" "reader" {
  backend             = vault_mount.db.path
  name                = "${var.service}-ro"
  db_name             = vault_database_secret_backend_connection.postgres.name
  default_ttl         = 3600
  creation_statements = ["CREATE ROLE \"{{name}}\" LOGIN PASSWORD '{{password}}' IN ROLE readers;"]
}

resource "vault_database_secret_backend_static_role" "migrator" {
  backend         = vault_mount.db.path
  name            = "${var.service}-migrator"
  db_name         = vault_database_secret_backend_connection.postgres.name
  username        = "migrator"
  rotation_period = 86400
}
