variable "ports" {
  default = [5432, 6432]
}

resource "aws_security_group" "db" {
  name = "db"

  dynamic "ingress" {
    for_each = var.ports

    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = ["${aws_instance.db.public_ip}/32"]
    }
  }
}

resource "aws_instance" "db" {
  ami                    = "ami-0123456789abcdef0"
  instance_type          = "t3.small"
  vpc_security_group_ids = [aws_security_group.db.id]
}
