resource "azurerm_servicebus_topic" "orders" {
  name         = "orders"
  namespace_id = azurerm_servicebus_namespace.main.id

  depends_on = [
    azurerm_servicebus_namespace.main,
    azurerm_servicebus_subscription.billing,
  ]
}

resource "azurerm_servicebus_subscription" "billing" {
  name               = "billing"
  topic_id           = azurerm_servicebus_topic.orders.id
  max_delivery_count = 5
}

resource "azurerm_servicebus_namespace" "main" {
  name                = "sb-orders"
  resource_group_name = "rg-orders"
  location            = "westeurope"
  sku                 = "Standard"
}
