variable "shares" {
  type = map(number)
}

variable "nfs_server" {
  type = string
}

resource "kubernetes_persistent_volume_v1" "share" {
  for_each = var.shares

  metadata {
    name = "nfs-${each.key}"
  }

  spec {
    storage_class_name = "nfs"
    access_modes       = kubernetes_persistent_volume_claim_v1.share[each.key].spec[0].access_modes

    capacity = {
      storage = kubernetes_persistent_volume_claim_v1.share[each.key].spec[0].resources[0].requests.storage
    }

    persistent_volume_source {
      nfs {
        server = var.nfs_server
        path   = "/export/${each.key}"
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "share" {
  for_each = var.shares

  metadata {
    name      = each.key
    namespace = "media"
  }

  spec {
    storage_class_name = "nfs"
    access_modes       = ["ReadWriteMany"]
    volume_name        = kubernetes_persistent_volume_v1.share[each.key].metadata[0].name

    resources {
      requests = {
        storage = "${each.value}Gi"
      }
    }
  }
}
