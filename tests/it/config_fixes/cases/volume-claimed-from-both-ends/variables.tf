variable "namespace" {
  type = string
}

variable "nfs_server" {
  type = string
}
