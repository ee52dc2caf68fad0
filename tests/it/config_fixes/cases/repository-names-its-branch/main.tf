resource "github_repository" "site" {
  name           = "site"
  auto_init      = true
  default_branch = github_branch.live.branch
}

resource "github_branch" "live" {
  repository = github_repository.site.name
  branch     = "live"
}
