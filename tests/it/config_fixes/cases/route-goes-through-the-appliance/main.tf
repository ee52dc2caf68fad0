resource "azurerm_route_table" "spoke" {
  name                = "rt-spoke"
  resource_group_name = "rg-net"
  location            = "westeurope"

  # Everything leaves through the appliance.
  route {
    name                   = "default"
    address_prefix         = "0.0.0.0/0"
    next_hop_type          = "VirtualAppliance"
    next_hop_in_ip_address = azurerm_network_interface.appliance.private_ip_address
  }

  route {
    name           = "local"
    address_prefix = "10.1.0.0/16"
    next_hop_type  = "VnetLocal"
  }
}

resource "azurerm_virtual_network" "spoke" {
  name                = "vnet-spoke"
  resource_group_name = "rg-net"
  location            = "westeurope"
  address_space       = ["10.1.0.0/16"]

  subnet {
    name             = "main"
    address_prefixes = ["10.1.0.0/24"]
    route_table_id   = azurerm_route_table.spoke.id
  }
}

resource "azurerm_network_interface" "appliance" {
  name                = "nic-appliance"
  resource_group_name = "rg-net"
  location            = "westeurope"

  ip_configuration {
    name                          = "main"
    subnet_id                     = one(azurerm_virtual_network.spoke.subnet).id
    private_ip_address_allocation = "Dynamic"
  }
}
