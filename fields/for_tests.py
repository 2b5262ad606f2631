"""Each field's example, for the tests that send it through every language and format."""

import json
from collections.abc import Iterator
from typing import Any

from table import TABLES, Field, Table

TESTED = [table for table in TABLES.values() if table.name != "material"]
"""A material's fields are among a shape's options."""

VIEWS = {
    "settings": ("world", "world"),
    "body": ("world.body(ids.body)?", "world.body_mut(ids.body)?"),
    "shape": ("world.shape(ids.shape)?", "world.shape_mut(ids.shape)?"),
    "joint": ("world.joint(ids.joint)?", "world.joint_mut(ids.joint)?"),
    "fluid": ("world.shape(ids.water)?.fluid().unwrap()", ""),
    "character": ("world.character(ids.character)?.description()", ""),
}
"""What reads a table's options in the test's world, and what changes them."""


def reads_as(table: Table, field: Field, value: Any) -> str:
    """A closure that tells whether a world has this value."""
    expected = "None" if value is None else field.literal(value)
    if field.type.parts and not field.type.takes and value is not None:
        expected = f"({expected[1:-1]})"
    if field.reads_none and value is not None:
        expected = f"Some({expected})"
    found = VIEWS[table.name][0] + (f".{field.name}" if table.public else f".{field.get}()")
    return f"Some(|world, ids| Ok(same({found}, {expected.replace('DEFAULT', 'default()')})))"


def case(table: Table, field: Field) -> str:
    """One field's case in Rust."""
    value = field.literal(field.example)
    own = f"it.{table.name}"
    build = f"{own} = {own}.clone().{field.builder}({field.arguments('value')});"
    change = "None"
    if field.set and not table.public:
        given = f"Some({value})" if field.removable else value
        change = f"Some(|world, ids| {{ let value = {given}; {field.change(VIEWS[table.name][1])}.outcome() }})"
    has_default = field.get and not field.resolved
    return f"""Case {{
        name: "{table.name}.{field.name}",
        describe: |it, ids| {{ let value: {field.type.rust} = {value}; {build} }},
        change: {change},
        has_example: {reads_as(table, field, field.example) if field.get else "None"},
        has_default: {reads_as(table, field, field.default) if has_default else "None"},
    }},"""


def cases() -> Iterator[str]:
    """`tests/tests/fields/cases.rs`."""
    yield """// All cases have one form, whatever their kind.
    #![allow(unused_variables, clippy::approx_constant, clippy::clone_on_copy, clippy::unit_arg)]

    use super::{Case, Edited, same};
    use skerry2d::*;

    pub const CASES: &[Case] = &["""
    yield from (case(table, field) for table in TESTED for field in table.options)
    yield "];"


def examples() -> Iterator[str]:
    """`tests/fixtures/fields.jsonl`."""
    for table in TESTED:
        for field in table.options:
            facts = {"table": table.name, "name": field.name, "kind": field.kind, "example": field.example}
            yield json.dumps(facts | {"get": bool(field.get), "set": bool(field.set)})


FILES = {"tests/tests/fields/cases.rs": cases, "tests/fixtures/fields.jsonl": examples}
