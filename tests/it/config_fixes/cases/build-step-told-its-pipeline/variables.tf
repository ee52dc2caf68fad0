variable "bucket" {
  type = string
}

variable "build_role_arn" {
  type = string
}

variable "pipeline_role_arn" {
  type = string
}
