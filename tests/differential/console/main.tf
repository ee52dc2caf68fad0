variable "names" {
  type    = list(string)
  default = ["b", 1, true, "b"]
}

variable "ports" {
  type    = set(number)
  default = [443, "80", 8080, 80]
}

variable "groups" {
  type = map(object({
    size  = optional(number, 2)
    zones = optional(set(string), ["z", "y"])
    disk  = optional(object({ kind = optional(string, "ssd") }), {})
    note  = optional(string)
  }))
  default = { web = { size = "3", extra = 1 }, db = { disk = null, zones = [] } }
}

locals {
  people = [{ name = "ann", teams = ["x", "y"] }, { name = "bo", teams = ["y"] }]
  lines  = <<EOT
    first
    %{for name in var.names~}
      - ${name}
    %{endfor~}
    %{~if length(var.ports) > 2}many%{else}few%{endif~}

    last
  EOT
}
