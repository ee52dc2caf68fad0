resource "tls_private_key" "deploy" {
  algorithm = "ED25519"

  lifecycle {
    postcondition {
      condition     = tls_private_key.deploy.public_key_openssh != ""
      error_message = "The key has no OpenSSH form."
    }
  }
}
