"""Writes ../data/schemas.zip from the real providers.

    pip install grpcio msgpack
    python3 src/providers/generate WORK

Needs Linux and micromamba. Providers are installed under WORK, and run in a network namespace that has only a loopback.
What each told is kept in WORK/NAME-VERSION.txt, and it is asked again only if that file is missing.
"""

import json
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pack
from pack import Json, Probed
from plugin import Plugin
from probe import probe
from providers import CHART, ENVIRONMENT, SETTINGS, TERRAFORM, VERSIONS, serve_stub
from values import build, fields_of

CLASSES = {"resource_schemas": "resource", "data_source_schemas": "data", "ephemeral_resource_schemas": "ephemeral"}
# Terraform's own provider is no plugin, so it cannot be probed.
TERRAFORM_DATA = Probed({("input",): False, ("triggers_replace",): True})


def install(work: Path, package: str, version: str) -> Path:
    prefix = work / f"{package}-{version}"
    if not prefix.exists():
        options = ["-qy", "-p", str(prefix), "-c", "conda-forge", "--no-deps"]
        subprocess.run(["micromamba", "create", *options, f"{package}={version}"], check=True)
    return prefix


def schemas(terraform: Path, name: str, binary: Path, home: Path) -> Json:
    source = "terraform.io/builtin/terraform" if name == "terraform" else f"hashicorp/{name}"
    (home / "main.tf.json").write_text(json.dumps({"terraform": {"required_providers": {name: {"source": source}}}}))
    overrides = f'dev_overrides {{ "hashicorp/{name}" = "{binary.parent}" }}'
    (home / ".terraformrc").write_text(f"provider_installation {{\n{overrides}\n}}\n")
    environment = {"HOME": str(home), "CHECKPOINT_DISABLE": "1"}
    printed = subprocess.check_output([terraform, "providers", "schema", "-json"], cwd=home, env=environment)
    return next(iter(json.loads(printed)["provider_schemas"].values()))


def ask(terraform: Path, name: str, binary: Path, home: Path) -> list[str]:
    assert [interface for _, interface in socket.if_nameindex()] == ["lo"], "providers must have no network"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    serve_stub()
    (home / CHART).mkdir()
    (home / CHART / "Chart.yaml").write_text("{apiVersion: v2, name: chart, version: 1.0.0}")
    provider = schemas(terraform, name, binary, home)
    block, settings = provider["provider"].get("block", {}), SETTINGS.get(name)
    if settings is not None:
        given = settings
        settings = build(
            fields_of(block), lambda it: len(it.path) == 1 and it.path[0] in given, lambda it: given[it.path[0]]
        )
    plugin = Plugin(binary, ENVIRONMENT | {"HOME": str(home), "TMPDIR": str(home)}, settings)
    lines = [pack.line(f"provider.{name}", block, Probed())]
    try:
        for section, word in CLASSES.items():
            for type_name, schema in provider.get(section, {}).items():
                probed = Probed()
                if word == "resource":
                    probed = TERRAFORM_DATA if name == "terraform" else probe(plugin, type_name, schema["block"])
                    print(type_name, len(probed.replaces), file=sys.stderr)
                lines.append(pack.line(f"{word}.{type_name}", schema["block"], probed))
    finally:
        plugin.stop()
    return lines


def generate(work: Path) -> None:
    terraform = install(work, "terraform", TERRAFORM) / "bin/terraform"
    lines = []
    for name, version in (VERSIONS | {"terraform": TERRAFORM}).items():
        told = work / f"{name}-{version}.txt"
        if not told.exists():
            binary = terraform
            if name != "terraform":
                prefix = install(work, f"terraform-provider-{name}", version)
                binary = next(prefix.rglob(f"terraform-provider-{name}_v*"))
            isolated = ["nice", "unshare", "--map-root-user", "--net", sys.executable, str(Path(__file__).parent)]
            told.write_bytes(subprocess.check_output([*isolated, str(terraform), name, str(binary)]))
        lines += told.read_text().splitlines()
    pack.write(lines, Path(__file__).parent.parent / "data/schemas.zip")


match sys.argv[1:]:
    case [work]:
        generate(Path(work).resolve())
    case [terraform, name, binary]:
        with TemporaryDirectory() as home:
            print(*ask(Path(terraform), name, Path(binary), Path(home)), sep="\n")
    case _:
        sys.exit(__doc__)
