- id: tfknot
  name: tfknot
  description: Find dependency cycles in the directories whose Terraform, OpenTofu or Terragrunt files changed.
  entry: tfknot
  language: rust
  files: (^|/)([^./][^/]*\.(tf|tofu)|terragrunt(\.stack)?\.hcl)(\.json)?$
  exclude: (^|/)\.(terraform|terragrunt-cache)/
  require_serial: true

- id: tfknot-recursive
  name: tfknot
  description: Find dependency cycles in every root module, which also catches those that a shared module closes.
  entry: tfknot --recursive
  language: rust
  files: \.(tf|tofu|hcl)(\.json)?$
  pass_filenames: false

- id: tfknot-installed
  name: tfknot
  description: The same as `tfknot`, with the binary that is on the PATH, so that nothing is compiled.
  entry: tfknot
  language: system
  files: (^|/)([^./][^/]*\.(tf|tofu)|terragrunt(\.stack)?\.hcl)(\.json)?$
  exclude: (^|/)\.(terraform|terragrunt-cache)/
  require_serial: true
