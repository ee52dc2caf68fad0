variable "resource_group" {
  type = string
}

variable "location" {
  type = string
}

resource "azurerm_resource_provider_registration" "registry" {
  name = "Microsoft.ContainerRegistry"
}

module "registry" {
  source = "./modules/registry"

  resource_group = var.resource_group
  location       = var.location

  depends_on = [module.monitoring, azurerm_resource_provider_registration.registry]
}

module "monitoring" {
  source = "./modules/monitoring"

  resource_group = var.resource_group
  location       = var.location
  targets        = { registry = module.registry.id }
}
