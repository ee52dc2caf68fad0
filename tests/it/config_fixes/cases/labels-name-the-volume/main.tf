variable "labels" {
  default = {}
}

locals {
  labels = merge(var.labels, { app = "wiki", volume = kubernetes_persistent_volume_claim_v1.data.spec[0].volume_name })
}

resource "kubernetes_persistent_volume_claim_v1" "data" {
  metadata {
    name   = "data"
    labels = local.labels
  }

  spec {
    access_modes = ["ReadWriteOnce"]

    resources {
      requests = { storage = "1Gi" }
    }
  }
}

resource "kubernetes_config_map_v1" "backup" {
  metadata {
    name   = "backup"
    labels = local.labels
  }
}
