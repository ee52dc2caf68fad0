provider "google" {
  project = module.project.id
  region  = "europe-west4"
}

provider "google" {
  alias   = "seed"
  project = "acme-seed"
}

module "project" {
  source = "./project"
}

resource "google_pubsub_topic" "events" {
  name = "events"
}
