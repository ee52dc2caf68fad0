variable "is_shared" {
  type = bool
}

resource "aws_secretsmanager_secret" "api" {
  name_prefix = "api-"
  policy      = var.is_shared ? data.aws_iam_policy_document.shared.json : null
}

data "aws_iam_policy_document" "shared" {
  statement {
    actions   = ["secretsmanager:GetSecretValue"]
    resources = [aws_secretsmanager_secret.api.arn]
  }
}
