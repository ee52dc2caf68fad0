variable "context" {
  type = object({ project = string, region = string, network = string })
}

resource "google_redis_instance" "this" {
  project            = var.context.project
  region             = var.context.region
  name               = "sessions"
  memory_size_gb     = 2
  authorized_network = var.context.network
}
