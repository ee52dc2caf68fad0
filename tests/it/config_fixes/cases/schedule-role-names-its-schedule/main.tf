variable "queue_arn" {}

provider "aws" {
  alias  = "west"
  region = "us-west-2"
}

resource "aws_iam_role" "scheduler" {
  provider = aws.west
  name     = "nightly"

  assume_role_policy = <<-EOT
    {
      "Statement": [{
        "Effect": "Allow",
        "Action": "sts:AssumeRole",
        "Principal": { "Service": "scheduler.amazonaws.com" },
        "Condition": { "ArnEquals": { "aws:SourceArn": "${aws_scheduler_schedule.nightly.arn}" } }
      }]
    }
  EOT
}

resource "aws_scheduler_schedule" "nightly" {
  provider            = aws.west
  name                = "nightly"
  schedule_expression = "rate(1 day)"

  flexible_time_window {
    mode = "OFF"
  }

  target {
    arn      = var.queue_arn
    role_arn = aws_iam_role.scheduler.arn
  }
}
