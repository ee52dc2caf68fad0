resource "google_dataproc_cluster" "spark" {
  project = var.project
  name    = "spark"
  region  = var.region

  cluster_config {
    gce_cluster_config {
      service_account        = lookup(local.members, "runner", null)
      service_account_scopes = ["cloud-platform"]
    }
  }
}

resource "google_composer_environment" "etl" {
  project = var.project
  name    = "etl"
  region  = var.region

  config {
    software_config {
      env_variables = {
        SPARK_CLUSTER = google_dataproc_cluster.spark.name
      }
    }
  }
}
