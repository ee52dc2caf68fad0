variable "resource_group" {
  type = string
}

variable "plan_id" {
  type = string
}

variable "edge" {
  type = any
}

resource "azurerm_linux_web_app" "this" {
  name                = "app-booking"
  resource_group_name = var.resource_group
  location            = "northeurope"
  service_plan_id     = var.plan_id

  site_config {
    ip_restriction_default_action = "Deny"

    ip_restriction {
      service_tag = "AzureFrontDoor.Backend"

      headers = [{
        x_azure_fdid      = [var.edge.front_door_id]
        x_fd_health_probe = null
        x_forwarded_for   = null
        x_forwarded_host  = null
      }]
    }
  }
}

output "hostname" {
  value = azurerm_linux_web_app.this.default_hostname
}
