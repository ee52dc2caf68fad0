variable "api_port" {
  type = number
}

variable "region" {
  type = string
}

variable "template" {
  type = string
}
