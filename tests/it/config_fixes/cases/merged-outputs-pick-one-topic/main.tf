module "events" {
  source = "./modules/events"

  name     = "orders"
  push_url = google_cloud_run_v2_service.orders.uri
}

locals {
  platform = merge(module.events, { region = var.region })
}

resource "google_cloud_run_v2_service" "orders" {
  name     = "orders"
  location = var.region

  template {
    containers {
      image = var.image

      env {
        name  = "TOPIC"
        value = local.platform.topic_id
      }
    }
  }
}

output "platform" {
  value = local.platform
}
