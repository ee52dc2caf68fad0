variable "resource_group" {
  type = string
}

variable "plan_id" {
  type = string
}

module "edge" {
  source = "./modules/edge"

  resource_group = var.resource_group
  origin_host    = module.origin.hostname
}

module "origin" {
  source = "./modules/origin"

  resource_group = var.resource_group
  plan_id        = var.plan_id
  edge           = module.edge
}
