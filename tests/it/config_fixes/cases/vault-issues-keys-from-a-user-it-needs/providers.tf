provider "vault" {}

provider "aws" {
  alias   = "bootstrap"
  region  = "eu-west-1"
  profile = "break-glass"
}

provider "aws" {
  region     = "eu-west-1"
  access_key = data.vault_aws_access_credentials.deploy.access_key
  secret_key = data.vault_aws_access_credentials.deploy.secret_key
}
