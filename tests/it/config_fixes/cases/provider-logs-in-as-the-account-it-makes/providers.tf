variable "host" {
  type = string
}

variable "ca_certificate" {
  type = string
}

variable "admin_token" {
  type = string
}

provider "kubernetes" {
  alias                  = "admin"
  host                   = var.host
  cluster_ca_certificate = var.ca_certificate
  token                  = var.admin_token
}

provider "kubernetes" {
  host                   = var.host
  cluster_ca_certificate = var.ca_certificate
  token                  = kubernetes_token_request_v1.deployer.token
}
