resource "google_bigquery_dataset" "raw" {
  dataset_id = "raw"
  access {
    role          = "OWNER"
    special_group = "projectOwners"
  }
  access {
    view {
      project_id = google_bigquery_table.view.project
      dataset_id = google_bigquery_table.view.dataset_id
      table_id   = google_bigquery_table.view.table_id
    }
  }
}

resource "google_bigquery_table" "view" {
  dataset_id = google_bigquery_dataset.raw.dataset_id
  table_id   = "v"
  view {
    query = "select 1"
  }
}
