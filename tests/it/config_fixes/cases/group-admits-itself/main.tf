resource "aws_security_group" "mesh" {
  name = "mesh"

  ingress {
    from_port       = 7946
    to_port         = 7946
    protocol        = "tcp"
    security_groups = [aws_security_group.mesh.id]
  }
}
