resource "random_password" "p" {
  length = 20
}
resource "aws_secretsmanager_secret_version" "v" {
  secret_id     = "s"
  secret_string = jsonencode({ password = random_password.p.result, host = aws_db_instance.d.address })
}
data "aws_secretsmanager_secret_version" "v" {
  secret_id = aws_secretsmanager_secret_version.v.secret_id
}
resource "aws_db_instance" "d" {
  instance_class = "db.t3.micro"
  password       = jsondecode(data.aws_secretsmanager_secret_version.v.secret_string)["password"]
}
