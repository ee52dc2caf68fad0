"""The providers to ask, and the made-up settings under which each plans without its service."""

import base64
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from pack import Json

VERSIONS = {
    "archive": "2.8.0",
    "aws": "6.46.0",
    "azuread": "3.8.0",
    "azurerm": "4.74.0",
    "external": "2.4.0",
    "github": "5.45.0",
    "google": "7.33.0",
    "grafana": "4.29.0",
    "helm": "3.1.2",
    "http": "3.6.0",
    "keycloak": "5.7.0",
    "kubernetes": "3.1.0",
    "local": "2.9.0",
    "null": "3.3.0",
    "oci": "8.3.0",
    "postgresql": "1.26.0",
    "rancher2": "13.1.4",
    "random": "3.9.0",
    "template": "2.2.0",
    "time": "0.14.0",
    "tls": "4.3.0",
    "vault": "5.9.0",
}
TERRAFORM = "1.15.5"

PORT = 8080
STUB = f"http://127.0.0.1:{PORT}"
CHART = "./chart"
GUID = "00000000-0000-0000-0000-000000000001"
AZURE = {"use_cli": False, "use_msi": True, "msi_endpoint": f"{STUB}/token", "tenant_id": GUID, "client_id": GUID}

# A provider that is not here plans without being configured.
SETTINGS: dict[str, Json] = {
    "aws": {
        "region": "us-east-1",
        "access_key": "made-up",
        "secret_key": "made-up",
        "skip_credentials_validation": True,
        "skip_requesting_account_id": True,
        "skip_metadata_api_check": "true",
        "skip_region_validation": True,
        "max_retries": 1,
    },
    "azuread": AZURE,
    "azurerm": AZURE | {"subscription_id": GUID, "resource_provider_registrations": "none", "features": {}},
    "google": {"access_token": "made-up", "project": "made-up", "region": "us-east1", "zone": "us-east1-b"},
    "helm": {},
    "keycloak": {"url": STUB, "client_id": "made-up", "client_secret": "made-up", "initial_login": False},
    "kubernetes": {"host": STUB},
    "vault": {"address": STUB, "token": "made-up", "skip_child_token": True, "vault_version_override": "1.21.0"},
}

# Values without which a type plans nothing. These arguments are never changed.
KEPT: dict[str, Json] = {
    "aws_kinesis_firehose_delivery_stream": {"destination": "extended_s3"},
    "azurerm_redis_cache": {"sku_name": "Premium", "family": "P", "capacity": 1},
    "google_container_cluster": {"strategy": "SURGE"},
    "helm_release": {"chart": CHART, "repository": None, "version": None},
}

# Every other request goes to the stub, whose refusal is not tried again as a failed connection would be.
ENVIRONMENT = {
    "HTTP_PROXY": STUB,
    "HTTPS_PROXY": STUB,
    "AWS_EC2_METADATA_DISABLED": "true",
    "GCE_METADATA_HOST": f"127.0.0.1:{PORT}",
    "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
}


class Stub(BaseHTTPRequestHandler):
    """Hands Azure's providers a token to read their ids from, and refuses all else."""

    def do_GET(self) -> None:
        claims = base64.urlsafe_b64encode(json.dumps({"oid": GUID, "tid": GUID, "appid": GUID}).encode())
        token = {"access_token": f"e30.{claims.decode().rstrip('=')}.", "expires_in": "86400", "token_type": "Bearer"}
        self.send_response(200 if self.path.startswith("/token") else 403)
        self.end_headers()
        self.wfile.write(json.dumps(token).encode())

    def do_CONNECT(self) -> None:
        self.send_error(403)

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_stub() -> None:
    Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), Stub).serve_forever, daemon=True).start()
