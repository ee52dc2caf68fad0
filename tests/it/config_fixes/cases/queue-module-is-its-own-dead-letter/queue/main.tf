variable "name" {}
variable "dlq_arn" {}
resource "aws_sqs_queue" "this" {
  name           = var.name
  redrive_policy = var.dlq_arn == null ? null : jsonencode({ deadLetterTargetArn = var.dlq_arn, maxReceiveCount = 3 })
}
output "arn" {
  value = aws_sqs_queue.this.arn
}
