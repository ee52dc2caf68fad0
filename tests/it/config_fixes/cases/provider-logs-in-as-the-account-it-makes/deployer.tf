resource "kubernetes_service_account_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = "payments"
  }
}

resource "kubernetes_role_binding_v1" "deployer" {
  provider = kubernetes.admin

  metadata {
    name      = "deployer"
    namespace = "payments"
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "edit"
  }

  subject {
    kind      = "ServiceAccount"
    name      = kubernetes_service_account_v1.deployer.metadata[0].name
    namespace = "payments"
  }
}

resource "kubernetes_token_request_v1" "deployer" {
  metadata {
    name      = kubernetes_service_account_v1.deployer.metadata[0].name
    namespace = "payments"
  }

  depends_on = [kubernetes_role_binding_v1.deployer]
}
