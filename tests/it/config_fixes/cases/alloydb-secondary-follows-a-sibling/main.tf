locals {
  regions = {
    main = "us-central1"
    east = "us-east4"
    west = "us-west1"
  }
}

# A secondary cluster can only be made once the primary has an instance.
resource "google_alloydb_instance" "primary" {
  cluster       = google_alloydb_cluster.this["main"].name
  instance_id   = "ledger-primary"
  instance_type = "PRIMARY"
}

resource "google_alloydb_cluster" "this" {
  for_each = local.regions

  cluster_id   = "ledger-${each.key}"
  location     = each.value
  cluster_type = each.key == "main" ? "PRIMARY" : "SECONDARY"

  network_config {
    network = var.network_id
  }

  dynamic "secondary_config" {
    for_each = each.key == "main" ? [] : [1]

    content {
      primary_cluster_name = google_alloydb_instance.primary.cluster
    }
  }
}
