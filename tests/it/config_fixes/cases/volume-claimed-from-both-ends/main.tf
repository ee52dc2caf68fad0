resource "kubernetes_persistent_volume_v1" "media" {
  metadata {
    name = "media-nfs"
  }

  spec {
    capacity           = { storage = "1Ti" }
    access_modes       = ["ReadWriteMany"]
    storage_class_name = "nfs"

    claim_ref {
      name      = kubernetes_persistent_volume_claim_v1.media.metadata[0].name
      namespace = kubernetes_persistent_volume_claim_v1.media.metadata[0].namespace
    }

    persistent_volume_source {
      nfs {
        server = var.nfs_server
        path   = "/media"
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "media" {
  metadata {
    generate_name = "media-"
    namespace     = var.namespace
  }

  spec {
    access_modes       = ["ReadWriteMany"]
    storage_class_name = "nfs"
    volume_name        = kubernetes_persistent_volume_v1.media.metadata[0].name

    resources {
      requests = { storage = "1Ti" }
    }
  }
}
