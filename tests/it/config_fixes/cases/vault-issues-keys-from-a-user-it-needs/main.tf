module "vault_user" {
  source = "./modules/iam-user"

  name = "vault-root"
}

resource "aws_iam_account_alias" "this" {
  provider      = aws.bootstrap
  account_alias = "acme-builds"
}

resource "vault_aws_secret_backend" "aws" {
  access_key = module.vault_user.access_key
  secret_key = module.vault_user.secret_key
}

resource "vault_aws_secret_backend_role" "deploy" {
  backend         = vault_aws_secret_backend.aws.path
  name            = "deploy"
  credential_type = "iam_user"
  policy_arns     = ["arn:aws:iam::aws:policy/PowerUserAccess"]
}

data "vault_aws_access_credentials" "deploy" {
  backend = vault_aws_secret_backend.aws.path
  role    = vault_aws_secret_backend_role.deploy.name
}

resource "aws_ecr_repository" "app" {
  name = "app"
}
