variable "name" {}

variable "peer" {
  default = null
}

resource "random_pet" "this" {
  prefix  = var.name
  keepers = { peer = var.peer }
}

output "name" {
  value = random_pet.this.id
}
