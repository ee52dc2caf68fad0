provider "aws" {
  region = "us-east-1"
  assume_role {
    role_arn = aws_iam_role.deploy.arn
  }
}
provider "aws" {
  alias   = "audit"
  region  = "us-east-1"
  profile = "audit"
}
resource "aws_iam_role" "deploy" {
  name_prefix        = "deploy"
  assume_role_policy = "{}"
}
