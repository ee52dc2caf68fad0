variable "app_name" {
  type = string
}

variable "resource_group" {
  type = string
}

variable "verification_id" {
  type = string
}

variable "zone" {
  type = string
}
