variable "name" {
  type    = string
  default = null
}
resource "aws_cloudwatch_log_group" "g" {
  name = "/jobs/${aws_sqs_queue.p.name}"
}
resource "aws_sqs_queue" "p" {
  name       = var.name
  depends_on = [aws_cloudwatch_log_group.g]
}
