module "queue" {
  source   = "./queue"
  for_each = toset(["main", "dead"])
  name     = each.key
  dlq_arn  = each.key == "main" ? module.queue["dead"].arn : null
}
