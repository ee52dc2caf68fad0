resource "random_password" "p" {
  length = 20
}
resource "vault_kv_secret_v2" "v" {
  mount     = "kv"
  name      = "db"
  data_json = jsonencode({ password = random_password.p.result, host = aws_db_instance.d.address })
}
resource "aws_db_instance" "d" {
  instance_class = "db.t3.micro"
  password       = vault_kv_secret_v2.v.data["password"]
}
