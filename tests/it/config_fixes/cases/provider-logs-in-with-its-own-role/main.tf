provider "vault" {
  address = "https://vault.example.test"

  auth_login {
    path = "auth/approle/login"
    parameters = {
      role_id = data.vault_approle_auth_backend_role_id.deploy.role_id
    }
  }
}

data "vault_approle_auth_backend_role_id" "deploy" {
  role_name = "deploy"
}

resource "vault_mount" "apps" {
  path = "apps"
  type = "kv"
}
