resource "azurerm_dns_txt_record" "verify" {
  name                = "asuid.shop"
  zone_name           = var.zone
  resource_group_name = var.resource_group
  ttl                 = 300
  record {
    value = var.verification_id
  }
  depends_on = [azurerm_app_service_managed_certificate.shop]
}

resource "azurerm_app_service_custom_hostname_binding" "shop" {
  hostname            = "shop.${var.zone}"
  app_service_name    = var.app_name
  resource_group_name = var.resource_group
  depends_on          = [azurerm_dns_txt_record.verify]
}

resource "azurerm_app_service_managed_certificate" "shop" {
  custom_hostname_binding_id = azurerm_app_service_custom_hostname_binding.shop.id
}
