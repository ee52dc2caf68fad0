resource "azurerm_resource_group" "images" {
  name     = "rg-images"
  location = "westeurope"
}

resource "azurerm_user_assigned_identity" "registry" {
  name                = "id-registry"
  location            = azurerm_container_registry.main.location
  resource_group_name = azurerm_container_registry.main.resource_group_name
}

resource "azurerm_container_registry" "main" {
  name                = "acmeimages"
  location            = azurerm_resource_group.images.location
  resource_group_name = azurerm_resource_group.images.name
  sku                 = "Premium"

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.registry.id]
  }
}
