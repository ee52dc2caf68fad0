resource "google_pubsub_topic" "this" {
  name = var.name
}

resource "google_pubsub_subscription" "push" {
  name  = "${var.name}-push"
  topic = google_pubsub_topic.this.id

  push_config {
    push_endpoint = var.push_url
  }
}

output "topic_id" {
  value = google_pubsub_topic.this.id
}

output "subscription_id" {
  value = google_pubsub_subscription.push.id
}
