resource "kubernetes_config_map_v1" "flags" {
  metadata {
    name      = "flags"
    namespace = "payments"
  }

  data = { refunds = "on" }
}
