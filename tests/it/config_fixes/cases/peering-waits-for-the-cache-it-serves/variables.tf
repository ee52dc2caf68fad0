variable "network_id" {
  type = string
}
