"""Reads the tables. The attributes of `Field` and of `Table` are the keys that a table's file may have."""

import re
import textwrap
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import tomllib

from kinds import EMPTY_DEFAULTS, KINDS, Kind

WIDTH = 120


@dataclass(frozen=True)
class Field:
    """One section of a table. A new option needs only the first six keys, and a range if it has one."""

    name: str
    kind: str
    """One of `KINDS`."""
    doc: str
    tag: int | None = None
    """Its number in snapshots, below 64. Once released it never changes, and is never used again."""
    default: Any = None
    """With none, the field is optional."""
    example: Any = None
    """A value for the tests that is not the default. Its numbers must be exact in single precision."""
    unit: str = ""
    least: float | None = None
    above: float | None = None
    most: float | None = None
    usually: str = ""
    """The default in words."""
    first_default: Any = None
    """If the default has changed since a release: the earlier one, which a snapshot that lacks the field means."""
    excludes: str = ""
    """An optional field that says the same thing in another way. To set one takes the other away."""
    resolved: bool = False
    """Whether a world works the value out when none is given, so that its getter always has one."""
    removable: bool | None = None
    """Whether its setter takes no value too. By default it does if the field is optional and not resolved."""
    internal: bool = False
    """Whether it is only stored, and is no option."""
    holder: str | None = None
    """For a field with no tag: the member of the description that has it, or "" for the description itself."""
    as_number: bool = False
    """Whether a flag is kept as 0 or 1."""
    lasting: bool = False
    """Whether the bindings can still read it after a removal."""
    python_keyword: bool = True
    """Whether every Python description of its table takes it."""
    by_hand: list[Literal["get", "set", "scene"]] = field(default_factory=list)
    """What the engine has code of its own for."""

    # Its other names. Each is `name` by default, and the setter's is `set_name`. False stands for no such method.
    rust: str = ""
    label: str = ""
    """In errors and diffs."""
    builder: str = ""
    get: str | Literal[False] = ""
    set: str | Literal[False] = ""
    bevy: str | Literal[False] = ""
    """Its component in Bevy. False stands for a field that the plugin has code of its own for."""

    @property
    def type(self) -> Kind:
        """How its values are spelled."""
        return KINDS[self.kind]

    @property
    def is_optional(self) -> bool:
        """Whether a description may have no value for it."""
        return self.default is None

    @property
    def reads_none(self) -> bool:
        """Whether its getter may have no value."""
        return self.is_optional and not self.resolved

    @property
    def range(self) -> str:
        """Its range in words, if it has one."""
        if self.most is None:
            return "zero or more" if self.least == 0 else "above zero" if self.above == 0 else ""
        if self.least is None:
            return f"above zero and at most {shown(self.most)}"
        return f"from {shown(self.least)} to {shown(self.most)}"

    def meaning(self, with_default: bool = True) -> str:
        """Its documentation, with its unit, its range and its default."""
        sentences = [" ".join(self.doc.split())]
        if facts := ", ".join(filter(None, [self.unit and f"in {self.unit}", self.range])):
            sentences.append(f"{facts[0].upper()}{facts[1:]}.")
        if self.usually:
            sentences.append(f"By default {self.usually}.")
        elif with_default and self.default not in (None, []):
            sentences.append(f"Default `{shown(self.default)}`.")
        return " ".join(sentences)

    def literal(self, value: Any) -> str:
        """A value of the table's as Rust has it."""
        if value == []:
            return EMPTY_DEFAULTS[self.kind]
        if isinstance(value, list):
            return self.type.literal.format(*value)
        return self.type.literal.format(pascal(value) if isinstance(value, str) else str(value).lower())

    def arguments(self, value: str) -> str:
        """What its builder or its setter is called with, given a variable that holds its value."""
        return f"{value}[0], {value}[1]" if self.type.parts else value

    def change(self, view: str) -> str:
        """Rust that gives a view the variable `value`. Its result has an `outcome`."""
        if self.removable and self.type.parts:
            return f"""match value {{
                Some(value) => {view}.{self.set}({self.arguments("value")}).outcome(),
                None => {view}.clear_{self.name}().outcome(),
            }}"""
        return f"{view}.{self.set}({self.arguments('value')})"

    @property
    def setter_type(self) -> str:
        """The type of that variable."""
        return f"Option<{self.type.rust}>" if self.removable else self.type.rust


@dataclass(frozen=True)
class Table:
    """The keys at the head of a table's file, and its fields."""

    name: str
    fields: list[Field]
    struct: str
    """The struct that is generated, with the fields that have tags."""
    doc: str
    description: str = ""
    """The type that has the builder's methods, if that is not the struct but holds it."""
    holder: str = ""
    """What the description and the views call the struct."""
    views: list[str] = field(default_factory=list)
    """The types that read and change it in a world."""
    public: bool = False
    """Whether the struct's fields are."""
    shared: bool = False
    """Whether a world stores equal values once. They must then have equal bits."""
    check: str = "check"
    """The name of the struct's method that checks the ranges."""
    parts: list[Field] = field(default_factory=list)
    """The fields of the material that it holds. The reader fills this in."""

    @property
    def described(self) -> str:
        """The type that has the builder's methods."""
        return self.description or self.struct

    @property
    def stored(self) -> list[Field]:
        """The struct's fields."""
        return [each for each in self.fields if each.tag is not None]

    @property
    def options(self) -> list[Field]:
        """What a user can give, with a material's fields in its place."""
        given = (each for each in self.fields if not each.internal)
        return [option for each in given for option in (self.parts if each.kind == "material" else [each])]

    @property
    def exclusive(self) -> list[tuple[str, str]]:
        """The pairs of options of which only one may be given."""
        return [(each.name, each.excludes) for each in self.fields if each.name < each.excludes]

    def holder_of(self, option: Field) -> str:
        """What the views call the struct that has an option."""
        return self.holder if option.holder is None else option.holder

    def within(self, option: Field, description: str) -> str:
        """Rust for the struct that has an option, given a description."""
        holder = self.holder_of(option) if self.description else ""
        return f"{description}.{holder}" if holder else description


def shown(value: Any) -> str:
    """A value as documentation has it."""
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:g}") if isinstance(value, float) else str(value).lower()


def pascal(name: str) -> str:
    """A name of the table's, as that of a type."""
    return name.title().replace("_", "")


def wrapped(text: str, prefix: str, indent: int = 0) -> str:
    """A paragraph whose lines start with `prefix`, and which leaves room for a formatter to indent it."""
    return textwrap.fill(text, WIDTH - indent, initial_indent=prefix, subsequent_indent=prefix, break_on_hyphens=False)


def read_field(name: str, keys: dict[str, Any]) -> Field:
    """A field with its other names filled in."""
    names: dict[str, Any] = {"rust": name, "label": name, "builder": name, "get": name, "set": f"set_{name}"}
    names["bevy"] = pascal(name)
    found = Field(name, **names | keys)
    if (found.tag is None) == (found.holder is None):
        raise ValueError(f"{name} needs a tag")
    if found.example in (None, found.default) and not found.internal and found.kind != "material":
        raise ValueError(f"{name} needs an example that is not its default")
    if (not found.range and (found.least, found.above) != (None, None)) or found.above not in (None, 0):
        raise ValueError(f"the lower end of {name} must be zero, or be `least` and come with `most`")
    return replace(found, removable=keys.get("removable", found.reads_none))


def read_table(name: str) -> Table:
    """The table in `tables/NAME.toml`."""
    keys = tomllib.loads((Path(__file__).parent / "tables" / f"{name}.toml").read_text("utf-8"))
    fields = [read_field(key, keys.pop(key)) for key in list(keys) if isinstance(keys[key], dict)]
    table = Table(name, fields, **keys)
    tags = [each.tag for each in table.stored]
    if len(set(tags)) < len(tags) or not set(tags) <= set(range(64)):
        raise ValueError(f"the tags of {name} must differ, and be below 64")
    if any(each.kind == "material" for each in fields):
        return replace(
            table, parts=[replace(each, rust=f"material.{each.rust}") for each in read_table("material").fields]
        )
    return table


TABLES = {name: read_table(name) for name in ["settings", "body", "material", "fluid", "shape", "joint", "character"]}
