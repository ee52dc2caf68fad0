"""Made-up values that fit a schema."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pack import Address, Json


@dataclass
class Field:
    """An attribute or nested block."""

    path: Address
    # As the schema writes it, or the nesting mode where there are `fields`.
    type: Json
    is_argument: bool
    is_required: bool = False
    is_block: bool = False
    fields: "list[Field] | None" = None


def fields_of(block: Json, within: Address = ()) -> list[Field]:
    found = []
    for name, attribute in block.get("attributes", {}).items():
        is_required, written = attribute.get("required", False), attribute.get("type")
        is_argument = (is_required or attribute.get("optional", False)) and not attribute.get("write_only")
        field = Field((*within, name), written, is_argument and field_is_settable(name, within), is_required)
        if nested := attribute.get("nested_type"):
            field.type, field.fields = nested["nesting_mode"], fields_of(nested, field.path)
        elif written[0] in ("list", "set") and written[1][0] == "object":
            inner = {key: {"type": each, "optional": is_argument} for key, each in written[1][1].items()}
            field.type, field.fields = written[0], fields_of({"attributes": inner}, field.path)
        found.append(field)
    for name, nested in block.get("block_types", {}).items():
        path, is_required = (*within, name), bool(nested.get("min_items"))
        fields = fields_of(nested["block"], path)
        found.append(Field(path, nested["nesting_mode"], path != ("timeouts",), is_required, True, fields))
    return found


def field_is_settable(name: str, within: Address) -> bool:
    """The older SDK calls these optional, though a configuration must not set them."""
    return bool(within) or name not in ("id", "tags_all")


def walk(fields: list[Field], depth: int) -> Iterator[Field]:
    """The arguments down to a depth, each after those inside it."""
    for field in fields:
        if field.is_argument and len(field.path) <= depth:
            yield from walk(field.fields or [], depth)
            yield field


def build(fields: list[Field], has: Callable[[Field], bool], leaf: Callable[[Field], Json]) -> Json:
    """An object with the fields that `has` accepts, and one element in each nested block."""

    def value(field: Field) -> Json:
        if not has(field):
            return {"list": [], "set": [], "map": {}}.get(field.type) if field.is_block else None
        if field.fields is None:
            return leaf(field)
        inner = build(field.fields, has, leaf)
        return {"list": [inner], "set": [inner], "map": {"a": inner}}.get(field.type, inner)

    return {field.path[-1]: value(field) for field in fields}


def sample(name: str, written: Json, second: bool) -> Json:
    """One of two different values of a type."""
    match written:
        case "string" if name == "region":
            return ("us-east-1", "us-west-2")[second]
        case "string" if name.endswith(("arn", "arns")):
            return f"arn:aws:iam::111111111111:role/{'ab'[second]}"
        case "string":
            return "ab"[second]
        case "number":
            return 1 + second
        case "bool":
            return second
        case ["list" | "set", element]:
            return [sample(name, element, second)]
        case ["map", element]:
            return {"a": sample(name, element, second)}
        case ["object", fields, *_]:
            return {key: sample(key, each, second) for key, each in fields.items()}
    return None


def read(value: Json, path: Address) -> Json:
    """What is at a path, through the first element of each list."""
    for name in path:
        value = value[0] if isinstance(value, list) and value else value
        value = value.get(name) if isinstance(value, dict) else None
    return value
