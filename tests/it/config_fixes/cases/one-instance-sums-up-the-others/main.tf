locals {
  results = [for name in ["build", "test"] : terraform_data.step[name].id]
}

resource "terraform_data" "step" {
  for_each = toset(["build", "test", "report"])

  input            = each.key
  triggers_replace = each.key == "report" ? local.results : null
}
