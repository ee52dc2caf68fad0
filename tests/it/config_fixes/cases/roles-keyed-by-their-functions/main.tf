resource "aws_iam_role" "fn" {
  for_each           = aws_lambda_function.fn
  name               = "${each.key}-role"
  assume_role_policy = "{}"
}

resource "aws_lambda_function" "fn" {
  for_each      = var.functions
  function_name = each.key
  role          = aws_iam_role.fn[each.key].arn
  filename      = "f.zip"
  handler       = "h"
  runtime       = "python3.12"
}

variable "functions" {
  type = set(string)
}
