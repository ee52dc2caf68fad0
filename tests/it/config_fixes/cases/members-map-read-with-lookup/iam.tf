variable "project" {
  type = string
}

variable "region" {
  type = string
}

variable "audit_topic" {
  type = string
}

locals {
  members = {
    runner    = google_service_account.runner.email
    scheduler = google_composer_environment.etl.config[0].node_config[0].service_account
  }
}

resource "google_service_account" "runner" {
  project    = var.project
  account_id = "dataproc-runner"
}

resource "google_pubsub_topic_iam_member" "audit" {
  for_each = local.members

  topic  = var.audit_topic
  role   = "roles/pubsub.publisher"
  member = "serviceAccount:${each.value}"
}
