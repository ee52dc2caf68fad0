variable "prefix" {
  type = string
}

variable "replication_role_arn" {
  type = string
}

resource "aws_s3_bucket" "east" {
  provider = aws.use1
  bucket   = "${var.prefix}-assets-east"

  versioning {
    enabled = true
  }

  replication_configuration {
    role = var.replication_role_arn

    rules {
      id     = "to-west"
      status = "Enabled"

      destination {
        bucket = aws_s3_bucket.west.arn
      }
    }
  }
}

resource "aws_s3_bucket" "west" {
  provider = aws.usw2
  bucket   = "${var.prefix}-assets-west"

  versioning {
    enabled = true
  }

  replication_configuration {
    role = var.replication_role_arn

    rules {
      id     = "to-east"
      status = "Enabled"

      destination {
        bucket = aws_s3_bucket.east.arn
      }
    }
  }
}
