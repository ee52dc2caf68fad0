resource "azuread_application" "api" {
  display_name    = "api"
  identifier_uris = ["api://${azuread_application.api.client_id}"]
}
