resource "kubernetes_priority_class_v1" "platform" {
  metadata {
    name = "platform"
  }

  value = 100000
}

resource "helm_release" "cert_manager" {
  name             = "cert-manager"
  repository       = "https://charts.jetstack.io"
  chart            = "cert-manager"
  namespace        = "cert-manager"
  create_namespace = true

  values = [yamlencode({
    crds   = { enabled = true }
    global = { priorityClassName = "platform" }
  })]

  depends_on = [kubernetes_priority_class_v1.platform, kubernetes_manifest.issuer]
}
