resource "aws_instance" "node" {
  count         = 3
  ami           = "ami-1"
  instance_type = "t3.micro"
  private_ip    = cidrhost("10.0.1.0/24", 10 + count.index)
  user_data     = join(",", aws_instance.node[*].private_ip)
}
