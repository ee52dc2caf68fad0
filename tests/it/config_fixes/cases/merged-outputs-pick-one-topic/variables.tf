variable "image" {
  type = string
}

variable "region" {
  type = string
}
