variable "resource_group" {
  type = string
}

variable "location" {
  type = string
}

variable "targets" {
  type = map(string)
}

resource "azurerm_log_analytics_workspace" "this" {
  name                = "log-platform"
  resource_group_name = var.resource_group
  location            = var.location
}

resource "azurerm_monitor_diagnostic_setting" "this" {
  for_each = var.targets

  name                       = each.key
  target_resource_id         = each.value
  log_analytics_workspace_id = azurerm_log_analytics_workspace.this.id

  enabled_log {
    category_group = "audit"
  }
}
