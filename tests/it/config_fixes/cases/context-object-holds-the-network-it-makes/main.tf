variable "project" {
  type = string
}

locals {
  context = {
    project = var.project
    region  = "asia-south1"
    network = module.network.id
  }
}

module "network" {
  source = "./modules/network"

  context = local.context
}

module "cache" {
  source = "./modules/cache"

  context = local.context
}
