resource "random_password" "p" {
  length = 20
}
resource "aws_secretsmanager_secret_version" "v" {
  secret_id     = "s"
  secret_string = yamlencode({ password = random_password.p.result, host = aws_db_instance.d.address })
}
resource "aws_db_instance" "d" {
  instance_class = "db.t3.micro"
  password       = yamldecode(aws_secretsmanager_secret_version.v.secret_string)["password"]
}
