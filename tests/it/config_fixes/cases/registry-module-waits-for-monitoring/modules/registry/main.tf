variable "resource_group" {
  type = string
}

variable "location" {
  type = string
}

resource "azurerm_container_registry" "this" {
  name                = "acmeimages"
  resource_group_name = var.resource_group
  location            = var.location
  sku                 = "Premium"
}

output "id" {
  value = azurerm_container_registry.this.id
}
