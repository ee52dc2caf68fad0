resource "aws_subnet" "a" {
  count      = length(aws_nat_gateway.a)
  vpc_id     = "vpc-1"
  cidr_block = cidrsubnet("10.0.0.0/16", 8, count.index)
}

resource "aws_nat_gateway" "a" {
  count     = length(var.zones)
  subnet_id = aws_subnet.a[count.index].id
}

variable "zones" {
  default = ["a", "b"]
}
