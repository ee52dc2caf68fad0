variable "instance_group" {
  type = string
}

resource "google_compute_health_check" "web" {
  name = "web"

  http_health_check {
    port         = 8080
    request_path = "/healthz"
    host         = google_compute_global_forwarding_rule.web.ip_address
  }
}

resource "google_compute_backend_service" "web" {
  name          = "web"
  port_name     = "http"
  health_checks = [google_compute_health_check.web.id]

  backend {
    group = var.instance_group
  }
}

resource "google_compute_url_map" "web" {
  name            = "web"
  default_service = google_compute_backend_service.web.id
}

resource "google_compute_target_http_proxy" "web" {
  name    = "web"
  url_map = google_compute_url_map.web.id
}

resource "google_compute_global_forwarding_rule" "web" {
  name       = "web"
  port_range = "80"
  target     = google_compute_target_http_proxy.web.id
}
