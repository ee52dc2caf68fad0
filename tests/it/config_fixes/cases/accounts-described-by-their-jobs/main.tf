variable "jobs" {
  default = {
    export = { prefix = "daily" }
    prune  = { prefix = "weekly" }
  }
}

resource "google_service_account" "job" {
  for_each = var.jobs

  account_id  = "job-${each.key}"
  description = "Runs ${google_cloud_run_v2_job.this[each.key].name}"
}

resource "google_cloud_run_v2_job" "this" {
  for_each = var.jobs

  name     = "${each.value.prefix}-${each.key}"
  location = "europe-west4"

  template {
    template {
      service_account = google_service_account.job[each.key].email

      containers {
        image = "example.test/jobs:1"
      }
    }
  }
}
