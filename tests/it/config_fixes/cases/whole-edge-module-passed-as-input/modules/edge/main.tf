variable "resource_group" {
  type = string
}

variable "origin_host" {
  type = string
}

resource "azurerm_cdn_frontdoor_profile" "this" {
  name                = "afd-booking"
  resource_group_name = var.resource_group
  sku_name            = "Standard_AzureFrontDoor"
}

resource "azurerm_cdn_frontdoor_origin_group" "this" {
  name                     = "booking"
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id

  load_balancing {}
}

resource "azurerm_cdn_frontdoor_origin" "this" {
  name                           = "booking"
  cdn_frontdoor_origin_group_id  = azurerm_cdn_frontdoor_origin_group.this.id
  host_name                      = var.origin_host
  certificate_name_check_enabled = true
}

output "front_door_id" {
  value = azurerm_cdn_frontdoor_profile.this.resource_guid
}

output "origin_id" {
  value = azurerm_cdn_frontdoor_origin.this.id
}
