terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

resource "google_project" "this" {
  name       = "shop"
  project_id = "acme-shop"
}

output "id" {
  value = google_project.this.id
}
