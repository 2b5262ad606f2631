"""The Python package's part: keywords, properties, dataclasses and stubs."""

from collections.abc import Iterator

from table import TABLES, Field, Table, wrapped

CLASSES = {"settings": "World", "body": "Body", "shape": "Shape", "joint": "Joint", "character": "Character"}
"""The classes that have a table's options as properties."""

MACHINE = {
    "rollback": ("bool", "True"),
    "threads": ("int | None", "None"),
    "parallel_collision": ("bool", "False"),
    "simd": ('Literal["scalar", "baseline", "best"]', '"best"'),
}
"""The keywords of a world that no result depends on, with their types and defaults."""


def default(field: Field) -> str:
    """Its default in Python."""
    if field.default == []:
        return f"DEFAULT_{field.kind.upper()}"
    return repr(tuple(field.default) if isinstance(field.default, list) else field.default).replace("'", '"')


def keyword(field: Field) -> str:
    """Its name, type and default."""
    return f"{field.name}: {field.type.python[0]}{' | None' * field.is_optional} = {default(field)}"


def keywords(table: Table) -> Iterator[str]:
    """How a description takes each keyword."""
    names = ", ".join(f'"{each.name}"' for each in table.options if each.python_keyword)
    exclusive = ", ".join(f'["{first}", "{second}"]' for first, second in table.exclusive)
    yield f"""impl Keywords for skerry2d::{table.described} {{
    const NAMES: &[&str] = &[{names}];
    const EXCLUSIVE: &[[&str; 2]] = &[{exclusive}];

    fn with_keyword(self, name: &str, value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {{ Ok(match name {{"""
    for field in table.options:
        kind = field.type
        if field.is_optional:
            build = f"|it, value: {kind.rust}| it.{field.builder}({field.arguments('value')})"
            yield f'"{field.name}" => with(self, scope.argument(value, name)?, {build}),'
        elif kind.parts:
            build = f"self.{field.builder}({field.arguments('value')})"
            yield f'"{field.name}" => {{ let value: {kind.rust} = scope.argument(value, name)?; {build} }}'
        else:
            yield f'"{field.name}" => self.{field.builder}(scope.argument::<{kind.rust}>(value, name)?),'
    yield "_ => return Err(unexpected_keyword(name)), }) } }\n"


def properties(table: Table) -> Iterator[str]:
    """A class's properties. rustfmt leaves the macro's lines as they are."""
    yield f"properties! {{ {CLASSES[table.name]}, it, value;"
    for field in (each for each in table.options if each.get and not each.lasting):
        read = f"it.description().{field.name}" if table.public else f"it.{field.get}()"
        change = f"it.{field.name} = value" if table.public else " ".join(field.change("it").split())
        yield wrapped(field.meaning(with_default=False), "    /// ")
        name = "r#type" if field.name == "type" else field.name
        yield (
            f"    {name}: {read}"
            + f",\n        set_{field.name}({field.setter_type}): {change}" * bool(field.set)
            + ";"
        )
    yield "}\n"


def signature(fields: list[str]) -> str:
    """Keywords with their defaults, for a string in Rust."""
    return wrapped(", ".join(fields).replace('"', "'"), " " * 8, indent=5).lstrip().replace("\n", " \\\n")


def module() -> Iterator[str]:
    """`src/fields.rs`."""
    settings, body = (
        [f"{each.name}={default(each)}" for each in TABLES[name].options] for name in ["settings", "body"]
    )
    settings += [f"{name}={usual}" for name, (_, usual) in MACHINE.items()]
    yield f"""//! The descriptions' options, as keywords and as properties.

#![allow(clippy::unit_arg, reason = "some setters cannot fail")]

use crate::convert::{{Export, Keywords, Object, Record, Scope, unexpected_keyword, with}};
use crate::failure::{{Edited, Outcome}};
use crate::handles::{{Body, Character, Joint, Shape, properties}};
use crate::world::World;
use pyo3::prelude::*;
use pyo3::types::{{PyDict, PyTuple}};
use skerry2d::{{BodyType, Combine, CompoundId, DVec2, Fluid, GroupId, InteractionFilter, MassProperties, Vec2}};

#[pymethods]
impl World {{
    #[new]
    #[pyo3(signature = (**given))]
    #[pyo3(text_signature = "(*, \\\n        {signature(settings)})")]
    fn new(py: Python<'_>, given: Option<&Bound<'_, PyDict>>) -> Outcome<Self> {{
        Self::from_keywords(py, given)
    }}

    /// Adds a body with these shapes, such as a `Circle` or a `Rectangle`, and gives its handle.
    ///
    /// `type` is "dynamic", "static" or "kinematic". Each keyword is the property of `Body` with the same name. Without
    /// `mass` or `mass_properties` the shapes' densities give the mass, and a dynamic body that has none weighs 1 kg.
    #[pyo3(signature = (*shapes, **options))]
    #[pyo3(text_signature = "($self, *shapes, \\\n        {signature(body)})")]
    fn add_body<'py>(this: &Bound<'py, Self>, shapes: &Bound<'py, PyTuple>, options: Option<&Bound<'py, PyDict>>)
        -> Outcome<Object<'py>> {{
        Self::add_described_body(this, shapes, options)
    }}
}}
"""
    for table in (each for each in TABLES.values() if each.name != "material"):
        yield from keywords(table)
    values = "".join(f"self.{each.name}," for each in TABLES["fluid"].options)
    yield f"""impl Export for Fluid {{
        fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {{
            Record("Fluid", ({values})).export(scope)
        }}
    }}\n"""
    for name in CLASSES:
        yield from properties(TABLES[name])


def dataclass(table: Table, head: str, summary: str) -> Iterator[str]:
    """A description whose attributes are a table's options."""
    fields = [each for each in table.options if each.python_keyword]
    yield f'\n\n@dataclass({head}:\n    """{summary}\n\n    Attributes:'
    for field in fields:
        parts = f" It is `({', '.join(field.type.parts)})`." * bool(field.type.parts)
        yield wrapped(f"{field.name}: {field.meaning(with_default=False)}{parts}", " " * 12).removeprefix("    ")
    yield '    """\n'
    yield from (f"    {keyword(each)}" for each in fields)


def dataclasses() -> Iterator[str]:
    """`_fields.py`."""
    yield '''"""The descriptions whose keywords are a table's options."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._description import Description
from .filters import DEFAULT_FILTER, Filter
from .vectors import VecLike

if TYPE_CHECKING:
    from ._native import Compound, Group
    from .shapes import Combine'''
    head = "frozen=True, kw_only=True, repr=False)\nclass {}(Description)"
    yield from dataclass(TABLES["fluid"], "frozen=True)\nclass Fluid", "What fills a fluid shape.")
    summary = "The keywords that every shape takes. Points are in the body's frame, in world units."
    yield from dataclass(TABLES["shape"], head.format("ShapeDef"), summary)
    summary = """The keywords that joints take.

    Most kinds have one *coordinate*, an angle in radians or a length in world units, on which `limits`, `motor` and
    `spring` act. Angles count from the pose in which the joint was added."""
    yield from dataclass(TABLES["joint"], head.format("JointDef"), summary)


def stub_properties(table: Table) -> Iterator[str]:
    """The types of a class's properties."""
    for field in (each for each in table.options if each.get):
        taken = field.type.python[0] + " | None" * bool(field.removable)
        given = field.type.python[1] + " | None" * field.reads_none
        if field.set and taken == given:
            yield f"    {field.name}: {given}"
            continue
        yield f"    @property\n    def {field.name}(self) -> {given}: ..."
        if field.set:
            yield f"    @{field.name}.setter\n    def {field.name}(self, value: {taken}) -> None: ..."


def stub_method(name: str, parameters: list[str], result: str) -> str:
    """A method with a parameter on each line."""
    lines = "".join(f"        {each},\n" for each in parameters)
    return f"    def {name}(\n{lines}    ) -> {result}: ..."


def add_bodies_stub() -> str:
    """It takes arrays in place of `add_body`'s position, and beside the rest of its keywords."""
    given = ["self", "shapes: ShapeDef | Iterable[ShapeDef]", "positions: ArrayLike", "*"]
    columns = [f"{name}: ArrayLike | None = None" for name in ("angles", "velocities", "angular_velocities")]
    shared = [keyword(each) for each in TABLES["body"].options if each.name != "position"]
    return stub_method("add_bodies", given + columns + shared, "NDArray[np.uint64]")


def stubs() -> Iterator[str]:
    """`_properties.pyi`."""
    yield """# The classes of `_native.pyi` inherit these, which exist only for type checkers.

from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._fields import Fluid, ShapeDef
from ._native import Body, Compound, Group, World
from .filters import Filter
from .queries import BodyType
from .shapes import Combine, MassProperties
from .vectors import Vec2, VecLike"""
    for name, owner in CLASSES.items():
        yield f"\nclass {owner}Properties:"
        yield from stub_properties(TABLES[name])
        if owner == "World":
            machine = [f"{name}: {kind} = {usual}" for name, (kind, usual) in MACHINE.items()]
            yield stub_method("__new__", ["cls", "*", *map(keyword, TABLES["settings"].options), *machine], "World")
            yield stub_method("add_body", ["self", "*shapes: ShapeDef", *map(keyword, TABLES["body"].options)], "Body")
            yield add_bodies_stub()


FILES = {
    "bindings/python/src/fields.rs": module,
    "bindings/python/python/skerry2d/_fields.py": dataclasses,
    "bindings/python/python/skerry2d/_properties.pyi": stubs,
}
