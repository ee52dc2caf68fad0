resource "aws_cloudwatch_log_group" "g" {
  name = "/aws/elasticache/${aws_elasticache_parameter_group.p.name}"
}
resource "aws_elasticache_parameter_group" "p" {
  name       = "MyApp"
  family     = "redis7"
  depends_on = [aws_cloudwatch_log_group.g]
}
