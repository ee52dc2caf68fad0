variable "role_arn" {}

resource "aws_cognito_user_pool" "members" {
  name = "members"

  lambda_config {
    pre_sign_up = aws_lambda_function.vet.arn
  }
}

resource "aws_lambda_function" "vet" {
  function_name = "vet-sign-up"
  role          = var.role_arn
  package_type  = "Image"
  image_uri     = "example.test/vet:1"

  environment {
    variables = {
      POOL_ID = aws_cognito_user_pool.members.id
    }
  }
}
