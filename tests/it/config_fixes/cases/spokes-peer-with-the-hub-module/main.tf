module "network" {
  source   = "./network"
  for_each = toset(["hub", "east", "west"])

  name = each.key
  peer = each.key == "hub" ? null : module.network["hub"].name
}
