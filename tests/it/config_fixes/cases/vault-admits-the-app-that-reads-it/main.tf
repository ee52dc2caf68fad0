variable "tenant_id" {}

variable "plan_id" {}

resource "azurerm_key_vault" "shop" {
  name                = "kv-shop"
  resource_group_name = "rg-shop"
  location            = "westeurope"
  tenant_id           = var.tenant_id
  sku_name            = "standard"

  access_policy {
    tenant_id          = var.tenant_id
    object_id          = azurerm_linux_web_app.shop.identity[0].principal_id
    secret_permissions = ["Get"]
  }
}

resource "azurerm_linux_web_app" "shop" {
  name                = "app-shop"
  resource_group_name = "rg-shop"
  location            = "westeurope"
  service_plan_id     = var.plan_id

  app_settings = {
    VAULT = azurerm_key_vault.shop.vault_uri
  }

  identity {
    type = "SystemAssigned"
  }

  site_config {}
}
