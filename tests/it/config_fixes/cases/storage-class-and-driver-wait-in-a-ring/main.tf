resource "helm_release" "ebs_csi" {
  name       = "ebs-csi"
  repository = "https://kubernetes-sigs.github.io/aws-ebs-csi-driver"
  chart      = "aws-ebs-csi-driver"
  depends_on = [helm_release.prometheus]
}

resource "kubernetes_storage_class_v1" "gp3" {
  metadata {
    name = "gp3"
  }
  storage_provisioner = "ebs.csi.aws.com"
  depends_on          = [helm_release.ebs_csi]
}

resource "helm_release" "prometheus" {
  name       = "prometheus"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus"
  set = [{
    name  = "server.persistentVolume.storageClass"
    value = kubernetes_storage_class_v1.gp3.metadata[0].name
  }]
}
