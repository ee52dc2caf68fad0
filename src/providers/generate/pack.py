"""Writes schemas in the format that `packed.rs` describes and reads."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = Any
Address = tuple[str, ...]

# Text in one member of the archive. A lookup unpacks one member.
MEMBER_BYTES = 40_000
KINDS = {"string": "s", "number": "n", "bool": "b", "dynamic": "y", "list": "l", "tuple": "l", "set": "t", "map": "m"}
FLAGS = {"required": "R", "optional": "O", "computed": "C", "sensitive": "S", "write_only": "W", "deprecated": "D"}


@dataclass
class Probed:
    """What only the running provider tells about one resource type."""

    replaces: dict[Address, bool] = field(default_factory=dict)
    longest: dict[Address, int] = field(default_factory=dict)


def members(block: Json) -> Iterator[tuple[str, str, Json]]:
    """Each attribute and nested block: its name, its letters, and the block inside it."""
    for name, attribute in block.get("attributes", {}).items():
        flags = "".join(letter for key, letter in FLAGS.items() if attribute.get(key))
        if nested := attribute.get("nested_type"):
            yield name, KINDS.get(nested["nesting_mode"], "o") + flags, nested
            continue
        outer = inner = attribute["type"]
        while isinstance(inner, list) and inner[0] in ("list", "set", "map"):
            inner = inner[1]
        inside = None
        if isinstance(inner, list) and inner[0] == "object":
            usage = "optional" if attribute.get("optional") or attribute.get("required") else "computed"
            inside = {"attributes": {key: {"type": each, usage: True} for key, each in inner[1].items()}}
        yield name, KINDS.get(outer if isinstance(outer, str) else outer[0], "o") + flags, inside
    for name, nested in block.get("block_types", {}).items():
        flags = ("BR" if nested.get("min_items") else "BO") + ("D" if nested["block"].get("deprecated") else "")
        single = "I" if nested.get("max_items") == 1 else ""
        yield name, KINDS.get(nested["nesting_mode"], "o") + flags + single, nested["block"]


def line(key: str, block: Json, probed: Probed) -> str:
    bodies: dict[str, int] = {}

    def body(block: Json, within: Address) -> int:
        words = []
        for name, letters, inside in sorted(members(block), key=lambda member: member[0]):
            path = (*within, name)
            # What a data source only returns is large, and no configuration writes it.
            if key.startswith("data.") and not {"R", "O"} & set(letters):
                inside = None
            letters += {True: "!", False: "=", None: ""}[probed.replaces.get(path)]
            number = probed.longest.get(path, "") if inside is None else body(inside, path)
            words.append(f"{name}:{letters}{number}")
        return bodies.setdefault(" ".join(words), len(bodies))

    body(block, ())
    return "\t".join([key, *bodies])


def write(lines: list[str], path: Path) -> None:
    pieces = [""]
    for each in sorted(lines):
        if len(pieces[-1]) > MEMBER_BYTES:
            pieces.append("")
        pieces[-1] += each + "\n"
    with zipfile.ZipFile(path, "w") as archive:
        for piece in pieces:
            archive.writestr(zipfile.ZipInfo(piece.split("\t", 1)[0]), piece, zipfile.ZIP_DEFLATED, 9)
