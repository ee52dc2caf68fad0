variable "name" {
  type = string
}

variable "push_url" {
  type = string
}
