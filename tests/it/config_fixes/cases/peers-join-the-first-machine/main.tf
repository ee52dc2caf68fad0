resource "google_compute_instance" "etcd" {
  count = 3

  name         = "etcd-${count.index}"
  machine_type = "e2-small"
  metadata     = count.index > 0 ? { join = google_compute_instance.etcd[0].network_interface[0].network_ip } : {}

  boot_disk {
    initialize_params {
      image = "debian-12"
    }
  }

  network_interface {
    network = "default"
  }
}

output "members" {
  value      = google_compute_instance.etcd[*].name
  depends_on = [google_compute_instance.etcd]
}
