variable "project" {
  type = string
}

variable "bucket" {
  type = string
}

resource "google_project_service" "storage" {
  project = var.project
  service = "storage.googleapis.com"
}

data "google_storage_project_service_account" "agent" {
  project = var.project

  depends_on = [
    google_project_service.storage,
    google_storage_notification.uploads,
  ]
}

resource "google_pubsub_topic" "uploads" {
  project = var.project
  name    = "uploads"
}

resource "google_pubsub_topic_iam_member" "agent" {
  topic  = google_pubsub_topic.uploads.id
  role   = "roles/pubsub.publisher"
  member = "serviceAccount:${data.google_storage_project_service_account.agent.email_address}"
}

resource "google_storage_notification" "uploads" {
  bucket         = var.bucket
  topic          = google_pubsub_topic.uploads.id
  payload_format = "JSON_API_V1"
  event_types    = ["OBJECT_FINALIZE"]

  depends_on = [google_pubsub_topic_iam_member.agent]
}
