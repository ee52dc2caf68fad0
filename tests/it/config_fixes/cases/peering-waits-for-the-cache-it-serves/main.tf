resource "google_redis_instance" "sessions" {
  name               = "sessions"
  memory_size_gb     = 5
  authorized_network = var.network_id
  connect_mode       = "PRIVATE_SERVICE_ACCESS"

  depends_on = [google_service_networking_connection.private]
}
