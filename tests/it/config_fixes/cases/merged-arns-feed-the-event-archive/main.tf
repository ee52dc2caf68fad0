locals {
  buses    = { orders = aws_cloudwatch_event_bus.orders.arn }
  archives = { history = aws_cloudwatch_event_archive.history.arn }
  arns     = merge(local.buses, local.archives)
}

resource "aws_cloudwatch_event_bus" "orders" {
  name = "orders"
}

resource "aws_cloudwatch_event_archive" "history" {
  name             = "history"
  event_source_arn = local.arns.orders
  retention_days   = 90
}

resource "aws_ssm_parameter" "arns" {
  name  = "/events/arns"
  type  = "String"
  value = jsonencode(local.arns)
}
