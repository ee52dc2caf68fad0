variable "resource_group" {
  type = string
}

variable "service_plan_id" {
  type = string
}

variable "mail_key" {
  type      = string
  sensitive = true
}

data "azurerm_client_config" "current" {}

resource "azurerm_key_vault" "shop" {
  name                = "kv-acme-shop"
  location            = "westeurope"
  resource_group_name = var.resource_group
  tenant_id           = data.azurerm_client_config.current.tenant_id
  sku_name            = "standard"

  access_policy {
    tenant_id          = data.azurerm_client_config.current.tenant_id
    object_id          = data.azurerm_client_config.current.object_id
    secret_permissions = ["Get", "Set", "Delete"]
  }

  access_policy {
    tenant_id          = data.azurerm_client_config.current.tenant_id
    object_id          = azurerm_linux_web_app.shop.identity[0].principal_id
    secret_permissions = ["Get"]
  }
}

resource "azurerm_key_vault_secret" "mail" {
  name         = "mail-key"
  value        = var.mail_key
  key_vault_id = azurerm_key_vault.shop.id
}

resource "azurerm_linux_web_app" "shop" {
  name                = "app-acme-shop"
  location            = "westeurope"
  resource_group_name = var.resource_group
  service_plan_id     = var.service_plan_id

  app_settings = {
    MAIL_KEY = "@Microsoft.KeyVault(SecretUri=${azurerm_key_vault_secret.mail.versionless_id})"
  }

  identity {
    type = "SystemAssigned"
  }

  site_config {}
}
