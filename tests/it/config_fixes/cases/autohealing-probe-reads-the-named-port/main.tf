resource "google_compute_health_check" "api" {
  name = "api-autohealing"

  http_health_check {
    request_path = "/healthz"
    port         = one(google_compute_region_instance_group_manager.api.named_port).port
  }
}

resource "google_compute_region_instance_group_manager" "api" {
  name               = "api"
  base_instance_name = "api"
  region             = var.region
  target_size        = 3

  version {
    instance_template = var.template
  }

  named_port {
    name = "http"
    port = var.api_port
  }

  auto_healing_policies {
    health_check      = google_compute_health_check.api.id
    initial_delay_sec = 120
  }
}
