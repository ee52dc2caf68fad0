variable "prefix" {}

variable "secret" {}

variable "enabled" {
  default = true
}

locals {
  name = lower("${var.prefix}-worker")
}

resource "google_cloud_run_v2_job" "this" {
  count = var.enabled ? 1 : 0

  name     = local.name
  location = "europe-west4"

  template {
    template {
      containers {
        image = "example.test/worker:1"

        env {
          name = "TOKEN"

          value_source {
            secret_key_ref {
              secret  = var.secret
              version = "latest"
            }
          }
        }
      }
    }
  }
}

output "name" {
  value = one(google_cloud_run_v2_job.this[*].name)
}
