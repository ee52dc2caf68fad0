variable "repository" {
  type = string
}

locals {
  charts = {
    traefik = { version = "34.1.0", values = {} }
    gitea   = { version = "11.0.0", values = { sshHost = local.ingress_ip } }
    harbor  = { version = "1.16.1", values = { externalURL = "https://${local.ingress_ip}" } }
  }

  ingress_ip = data.kubernetes_service_v1.ingress.status[0].load_balancer[0].ingress[0].ip
}

resource "helm_release" "chart" {
  for_each = local.charts

  name             = each.key
  namespace        = each.key
  create_namespace = true
  repository       = var.repository
  chart            = each.key
  version          = each.value.version
  values           = [yamlencode(each.value.values)]
}

data "kubernetes_service_v1" "ingress" {
  metadata {
    name      = "traefik"
    namespace = "traefik"
  }

  depends_on = [helm_release.chart["traefik"]]
}
