locals {
  teams = {
    staff   = { parent = null }
    support = { parent = "staff" }
    finance = { parent = "staff" }
  }
}

resource "github_team" "this" {
  for_each = local.teams

  name           = each.key
  parent_team_id = each.value.parent == null ? null : github_team.this[each.value.parent].id
}
