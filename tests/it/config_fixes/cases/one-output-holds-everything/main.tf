module "dns" {
  source = "./dns"
  target = aws_cloudfront_function.edge.arn
}

resource "aws_cloudfront_function" "edge" {
  name    = "edge"
  runtime = "cloudfront-js-2.0"
  code    = "// ${module.dns.zone.id}"
}
