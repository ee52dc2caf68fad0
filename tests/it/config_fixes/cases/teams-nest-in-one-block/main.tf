resource "github_team" "this" {
  for_each = toset(["engineering", "mobile", "web"])

  name           = title(each.value)
  privacy        = "closed"
  parent_team_id = each.key != "engineering" ? github_team.this["engineering"].id : null
}

resource "github_team_repository" "docs" {
  for_each = github_team.this

  team_id    = each.value.id
  repository = "docs"
}

output "web" {
  value = github_team.this["web"].slug
}
