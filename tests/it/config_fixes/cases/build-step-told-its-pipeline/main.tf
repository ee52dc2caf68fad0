data "aws_caller_identity" "current" {}

data "aws_region" "current" {}

resource "aws_codebuild_project" "release" {
  name         = "shop-release"
  service_role = var.build_role_arn

  source {
    type = "CODEPIPELINE"
  }

  artifacts {
    type = "CODEPIPELINE"
  }

  environment {
    compute_type = "BUILD_GENERAL1_SMALL"
    image        = "aws/codebuild/standard:7.0"
    type         = "LINUX_CONTAINER"

    environment_variable {
      name  = "PIPELINE_ARN"
      value = aws_codepipeline.shop.arn
    }
  }
}

resource "aws_codepipeline" "shop" {
  name     = "shop-delivery"
  role_arn = var.pipeline_role_arn

  artifact_store {
    location = var.bucket
    type     = "S3"
  }

  stage {
    name = "Source"

    action {
      name             = "Source"
      category         = "Source"
      owner            = "AWS"
      provider         = "ECR"
      version          = "1"
      output_artifacts = ["image"]
      configuration    = { RepositoryName = "shop" }
    }
  }

  stage {
    name = "Release"

    action {
      name            = "Release"
      category        = "Build"
      owner           = "AWS"
      provider        = "CodeBuild"
      version         = "1"
      input_artifacts = ["image"]
      configuration   = { ProjectName = aws_codebuild_project.release.name }
    }
  }
}
