terraform {
  required_providers {
    aws = {
      source = "hashicorp/aws"
    }
  }
}

variable "name" {
  type = string
}

resource "aws_iam_user" "this" {
  name = var.name
}

resource "aws_iam_user_policy_attachment" "iam" {
  user       = aws_iam_user.this.name
  policy_arn = "arn:aws:iam::aws:policy/IAMFullAccess"
}

resource "aws_iam_access_key" "this" {
  user = aws_iam_user_policy_attachment.iam.user
}

output "access_key" {
  value = aws_iam_access_key.this.id
}

output "secret_key" {
  value     = aws_iam_access_key.this.secret
  sensitive = true
}
