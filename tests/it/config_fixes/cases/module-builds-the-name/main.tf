variable "stage" {
  default = "test"
}

resource "google_secret_manager_secret" "token" {
  secret_id = "${module.worker.name}-token"

  replication {
    auto {}
  }
}

module "worker" {
  source = "./worker"

  prefix = "billing-${var.stage}"
  secret = google_secret_manager_secret.token.secret_id
}
