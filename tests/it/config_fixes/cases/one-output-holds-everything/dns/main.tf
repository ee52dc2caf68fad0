variable "target" {}

resource "aws_route53_zone" "this" {
  name = "example.test"
}

resource "aws_route53_record" "note" {
  zone_id = aws_route53_zone.this.id
  name    = "edge"
  type    = "TXT"
  ttl     = 60
  records = [var.target]
}

output "zone" {
  value = {
    id     = aws_route53_zone.this.id
    record = aws_route53_record.note.fqdn
  }
}
