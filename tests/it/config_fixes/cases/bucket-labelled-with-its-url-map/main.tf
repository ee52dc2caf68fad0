resource "google_compute_url_map" "site" {
  name            = "site"
  default_service = google_compute_backend_bucket.site.id
}

resource "google_compute_backend_bucket" "site" {
  name        = "site"
  bucket_name = google_storage_bucket.site.name
}

resource "google_storage_bucket" "site" {
  name     = "acme-site"
  location = "EU"

  labels = {
    team = "web"
    map  = google_compute_url_map.site.map_id
  }
}
