variable "context" {
  type = object({ project = string, region = string })
}

resource "google_compute_network" "this" {
  project                 = var.context.project
  name                    = "main"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "apps" {
  project       = var.context.project
  region        = var.context.region
  name          = "apps"
  network       = google_compute_network.this.id
  ip_cidr_range = "10.20.0.0/20"
}

output "id" {
  value = google_compute_network.this.id
}
