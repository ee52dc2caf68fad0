resource "aws_security_group" "proxy" {
  name = "proxy"

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.1.0.0/16", "10.2.0.0/16"]
  }

  egress {
    from_port       = 6379
    to_port         = 6379
    protocol        = "tcp"
    security_groups = [aws_security_group.cache.id]
  }
}

resource "aws_security_group" "cache" {
  name = "cache"

  dynamic "ingress" {
    for_each = [6379, 6380]

    content {
      from_port       = ingress.value
      to_port         = ingress.value
      protocol        = "tcp"
      security_groups = [aws_security_group.proxy.id]
    }
  }
}
