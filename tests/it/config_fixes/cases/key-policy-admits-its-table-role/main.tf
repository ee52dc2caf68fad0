resource "aws_kms_key" "ledger" {
  for_each = toset(["eu", "us"])

  description = "Ledger ${each.key}"
  policy = jsonencode({
    Statement = [{
      Effect    = "Allow"
      Action    = "kms:*"
      Resource  = "*"
      Principal = { AWS = aws_iam_role.writer.arn }
    }]
  })
}

resource "aws_iam_role" "writer" {
  name_prefix        = "writer-"
  assume_role_policy = jsonencode({ Statement = [] })

  tags = {
    Team = "ledger"
  }

  inline_policy {
    name = "keys"
    policy = jsonencode({
      Statement = [{ Effect = "Allow", Action = "kms:Encrypt", Resource = values(aws_kms_key.ledger)[*].arn }]
    })
  }
}
