resource "kubernetes_manifest" "issuer" {
  manifest = {
    apiVersion = "cert-manager.io/v1"
    kind       = "ClusterIssuer"
    metadata   = { name = "self-signed" }
    spec       = { selfSigned = {} }
  }

  depends_on = [helm_release.cert_manager]
}
