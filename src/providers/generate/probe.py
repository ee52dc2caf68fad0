"""Asks a running provider what replaces an object, and how long its name may be."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from pack import Address, Json, Probed
from plugin import UNKNOWN, Answer, Crash, Plugin
from providers import KEPT
from values import Field, build, fields_of, read, sample, walk

# Some schemas nest without end. Past these, whether an argument replaces stays unknown.
MOST_ARGUMENTS = 1200
DEEPEST = 6
# For each kind of change.
MOST_PLANS = 160
COST_OF_CRASH = 20
LONGEST_NAME = 1024


@dataclass(frozen=True)
class Change:
    """Every argument goes from one sample to the other, or to an unknown value."""

    from_second: bool = False
    to_unknown: bool = False
    # The prior object lacks the nested blocks at this depth.
    adds_at: int = 0


class Replacements:
    """An argument replaces, or does not, only if every change of it that the provider planned says so."""

    def __init__(self, plugin: Plugin, type_name: str, fields: list[Field]) -> None:
        self.plugin, self.type_name, self.fields = plugin, type_name, fields
        fitting = (depth for depth in range(DEEPEST, 1, -1) if len(list(walk(fields, depth))) <= MOST_ARGUMENTS)
        self.depth = next(fitting, 1)
        self.arguments = list(walk(fields, self.depth))
        # Where the provider refused the samples, as with an enum. These go from null to unknown.
        self.refused: set[Address] = set()
        self.seen: dict[Address, set[bool]] = defaultdict(set)
        self.plans = 0

    def probe(self) -> dict[Address, bool]:
        depths = sorted({len(field.path) for field in self.arguments if field.fields is not None})
        changes = [Change(to_unknown=True), Change(), Change(from_second=True)]
        for change in changes + [Change(to_unknown=True, adds_at=depth) for depth in depths]:
            self.plans = 0
            self.bisect(change, [field.path[0] for field in walk(self.fields, 1)])
        answers: dict[Address, bool] = {}
        for field in self.arguments:
            inside = {answers.get(inner.path) for inner in field.fields or [] if inner.is_argument}
            seen = self.seen[field.path]
            if len(seen) == 1 and inside <= seen:
                answers[field.path] = True in seen
        return answers

    def bisect(self, change: Change, names: list[str]) -> None:
        """A provider may refuse some arguments together that it takes apart."""
        if self.plan(change, names, with_required=True):
            return
        if len(names) > 1:
            self.bisect(change, names[: len(names) // 2])
            self.bisect(change, names[len(names) // 2 :])
        else:
            self.plan(change, names, with_required=False)

    def plan(self, change: Change, names: list[str], with_required: bool) -> bool:
        kept = KEPT.get(self.type_name, {})
        present = {*names, *kept, "id", "region"}
        present |= {it.path[0] for it in self.fields if it.is_required and with_required}

        def has(field: Field) -> bool:
            is_unused_block = field.fields is not None and not field.is_argument
            return field.path[0] in present and len(field.path) <= self.depth and not is_unused_block

        def had(field: Field) -> bool:
            return has(field) and not (field.fields is not None and len(field.path) == change.adds_at)

        def before(field: Field) -> Json:
            if field.path[-1] in kept:
                return kept[field.path[-1]]
            return None if field.path in self.refused else sample(field.path[-1], field.type, change.from_second)

        def after(field: Field) -> Json:
            is_changed = field.is_argument and field.path[0] in names and len(field.path) > change.adds_at
            if not is_changed or field.path[-1] in kept:
                return before(field)
            if change.to_unknown or field.path in self.refused:
                return UNKNOWN
            return sample(field.path[-1], field.type, not change.from_second)

        while self.plans < MOST_PLANS:
            self.plans += 1
            prior, proposed = build(self.fields, had, before), build(self.fields, has, after)
            configuration = build(self.fields, lambda field: field.is_argument and has(field), after)
            try:
                answer = self.plugin.plan(self.type_name, prior, proposed, configuration)
            except Crash:
                self.plans += COST_OF_CRASH
                return False
            if not answer.errors:
                self.record(change, names, prior, answer)
                return True
            if answer.errors.keys() <= self.refused | {()}:
                return False
            self.refused |= answer.errors.keys()
        return True

    def record(self, change: Change, names: list[str], prior: Json, answer: Answer) -> None:
        for field in self.arguments:
            path = field.path
            is_changed = field.fields is None if not change.adds_at else len(path) == change.adds_at and field.fields
            if not is_changed or path[0] not in names or path[-1] in KEPT.get(self.type_name, {}):
                continue
            # A change inside a set is reported as one of the set.
            replaces = any(path[: len(other)] == other[: len(path)] for other in answer.replace if other)
            # A change that the provider took for none tells nothing.
            if replaces or read(answer.planned, path) != read(prior, path):
                self.seen[path].add(replaces)


def longest(plugin: Plugin, type_name: str, fields: list[Field]) -> dict[Address, int]:
    strings = {field.path[0]: field for field in walk(fields, 1) if field.type == "string"}
    prefixes = [name for name in strings if name.endswith("_prefix") and name.removesuffix("_prefix") in strings]
    own = tuple(f"{type_name.rsplit('_', 1)[-1]}_{ending}" for ending in ("name", "id", "identifier"))
    names = [name for name in strings if name == "name" or name.endswith(own) or f"{name}_prefix" in prefixes]

    def accepts(name: str, length: int) -> bool:
        configuration = build(fields, lambda field: field.path == (name,), lambda _: "a" * length)
        return (name,) not in plugin.validate(type_name, configuration).errors

    found: dict[Address, int] = {}
    for name in names + prefixes:
        fits, too_long = 6, LONGEST_NAME + 1
        if not accepts(name, too_long) and accepts(name, fits):
            while too_long - fits > 1:
                middle = (fits + too_long) // 2
                fits, too_long = (middle, too_long) if accepts(name, middle) else (fits, middle)
            found[name,] = fits
    return found


def probe(plugin: Plugin, type_name: str, block: Json) -> Probed:
    fields = fields_of(block)
    probed = Probed(Replacements(plugin, type_name, fields).probe())
    with suppress(Crash):
        probed.longest = longest(plugin, type_name, fields)
    return probed
