"""The web package's part. Both sides of a call know an option by its place in its table, so they cannot disagree."""

import re
from collections.abc import Iterator

from table import TABLES, WIDTH, Field, Table, pascal, wrapped

HANDLES = [TABLES[name] for name in ["body", "shape", "joint"]]
"""The tables whose options are the properties of a handle."""
WHOLES = [TABLES[name] for name in ["settings", "material", "fluid", "character"]]
"""The tables whose options are read all at once."""


def camel(text: str) -> str:
    """A name, or the names in a text, as JavaScript has them."""
    return re.sub(r"(?<=[a-z])_([a-z])", lambda found: found[1].upper(), text)


def reader(table: Table) -> Iterator[str]:
    """The function that changes a description by the options in a request."""
    described = table.described
    yield f"pub fn {table.name}_options(request: &mut Request, mut it: {described}) -> {described} {{"
    yield "while let Some(place) = request.read::<Option<u8>>() { match place {"
    for place, field in enumerate(table.options):
        if table.public and field.is_optional:
            yield f"{place} => it.{field.name} = request.read(),"
        else:
            build = f"|it, value: {field.type.rust}| it.{field.builder}({field.arguments('value')})"
            yield f"{place} => it = request.with(it, {build}),"
    yield '_ => unreachable!("every option has a place"), } } it }\n'


def exports() -> Iterator[str]:
    """`rust/fields.rs`. rustfmt leaves the macros' lines as they are."""
    yield """//! The descriptions' options: in requests, in replies, and as the exports behind the handles' properties.

    use crate::failure::{Edited, Failure};
    use crate::reply::Write;
    use crate::request::Request;
    use skerry2d::{Body, BodyId, BodyType, Character, Combine, CompoundId, DVec2, Fluid, GroupId, InteractionFilter};
    use skerry2d::{Joint, JointId, MassProperties, Material, Settings, Shape, ShapeId, Vec2, World};
    """
    for table in TABLES.values():
        yield from reader(table)
    yield '#[allow(clippy::unit_arg, reason = "some setters cannot fail")]'
    yield "pub fn change_settings(request: &mut Request, world: &mut World) -> Result<(), Failure> {"
    yield "while let Some(place) = request.read::<Option<u8>>() { match place {"
    for place, field in enumerate(TABLES["settings"].options):
        if field.set:
            change = f"|value: {field.type.rust}| {field.change('world')}.outcome()"
            yield f"{place} => request.read::<Option<_>>().map_or(Ok(()), {change})?,"
    yield '_ => unreachable!("every option has a place"), } } Ok(()) }\n'
    for table in WHOLES:
        owner = table.struct if table.public else "&World"
        values = (f"self.{each.name}" if table.public else f"self.{each.get}()" for each in table.options)
        writes = "".join(f"{value}.write(reply);" for value in values)
        yield f"impl Write for {owner} {{ fn write(self, reply: &mut Vec<f64>) {{ {writes} }} }}\n"
    for table in HANDLES:
        noun, id_type = table.name, f"{table.described}Id"
        yield "reads! {\n    simulation, world, request;"
        for field in (each for each in table.options if each.get):
            read = f"world.{noun}_{field.name}(id)?" if field.lasting else f"world.{noun}(id)?.{field.get}()"
            yield f"    {noun}_{field.name}(id: {id_type}) => {read};"
        yield "}\n\nedits! {\n    simulation, world, request;"
        for field in (each for each in table.options if each.set):
            change = " ".join(field.change(f"world.{noun}_mut(id)?").split())
            yield f"    {noun}_set_{field.name}(id: {id_type}, value: {field.setter_type}) =>"
            yield f"        {change}.outcome()?;"
        yield "}\n"


def comment(text: str) -> str:
    """The documentation of a member."""
    line = f"  /** {camel(text)} */"
    return line if len(line) <= WIDTH else f"  /**\n{wrapped(camel(text), '   * ')}\n   */"


def interface(name: str, fields: list[Field], is_present: bool = False) -> Iterator[str]:
    """The options that go in, or else all of them as they come out."""
    yield f"export interface {name} {{"
    for field in fields:
        yield comment(field.meaning())
        is_nullable = field.reads_none or (bool(field.removable) and not is_present)
        spelled = field.type.typescript[is_present] + " | null" * is_nullable
        yield f"  {camel(field.name)}{'?' * (not is_present)}: {spelled};"
    yield "}\n"


def decoder(field: Field) -> str:
    """What reads its value from a reply."""
    return f"get.nullable({field.type.codecs[1]})" if field.reads_none else field.type.codecs[1]


def layout(name: str, table: Table, fields: list[Field]) -> Iterator[str]:
    """The places and encoders of some of a table's options."""
    yield f"/** @internal */\nexport const {name}: put.Layout = {{\n  options: {{"
    yield from (f"    {camel(each.name)}: [{table.options.index(each)}, {each.type.codecs[0]}]," for each in fields)
    exclusive = ", ".join(f'["{camel(first)}", "{camel(second)}"]' for first, second in table.exclusive)
    yield f"  }},\n  exclusive: [{exclusive}],\n}};\n"


def descriptions() -> Iterator[str]:
    """`src/descriptions/fields.ts`."""
    yield """// The descriptions' options: their types, and their layouts in requests and replies.

import type { Compound, Group } from "../handles/trees.js";
import { BODY_TYPES, type BodyType, COMBINE_RULES, type CombineRule } from "../names.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { Pair, PairLike, Vec2, Vec2Like } from "../vectors.js";
import * as values from "./values.js";
"""
    for table in TABLES.values():
        name = pascal(table.name)
        yield from interface(f"{name}Options", table.options)
        yield from layout(table.name.upper(), table, table.options)
        if table.public:
            yield f"/** @internal */\nexport const {table.name}Options = put.record({{}}, {table.name.upper()});\n"
        if table in WHOLES:
            yield from interface(f"Present{name}", table.options, is_present=True)
            yield f"/** @internal */\nexport const present{name}: get.Decoder<Present{name}> = (reply) => ({{"
            yield from (f"  {camel(each.name)}: {decoder(each)}(reply)," for each in table.options)
            yield "});\n"
    settings = TABLES["settings"]
    fixed = " | ".join(f'"{camel(each.name)}"' for each in settings.options if not each.set)
    yield "/** The settings that can change while a world runs. */"
    yield f"export type Tuning = Omit<SettingsOptions, {fixed}>;\n"
    yield from layout("TUNING", settings, [each for each in settings.options if each.set])


def property_of(table: Table, field: Field) -> Iterator[str]:
    """A getter, and a setter if it has one."""
    name = camel(field.name)
    taken, given = field.type.typescript
    yield "\n" + comment(field.meaning(with_default=False))
    yield f"  get {name}(): {given}{' | null' * field.reads_none} {{"
    yield f"    return this.ask(native.{table.name}_{field.name}, {decoder(field)});\n  }}"
    if field.set:
        encoder = f"put.optional({field.type.codecs[0]})" if field.removable else field.type.codecs[0]
        yield f"  set {name}(value: {taken}{' | null' * bool(field.removable)}) {{"
        yield f'    this.put(native.{table.name}_set_{field.name}, {encoder}, value, "{name}");\n  }}'


def handles() -> Iterator[str]:
    """`src/handles/fields.ts`."""
    yield """// The descriptions' options, as the properties of handles.

import * as native from "../../generated/native.js";
import { type FluidOptions, fluidOptions, type PresentFluid, presentFluid } from "../descriptions/fields.js";
import * as values from "../descriptions/values.js";
import { BODY_TYPES, type BodyType, COMBINE_RULES, type CombineRule } from "../names.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { Pair, PairLike, Vec2, Vec2Like } from "../vectors.js";
import { Handle } from "./handle.js";
import type { Compound, Group } from "./trees.js";"""
    for table in HANDLES:
        members = "\n".join(line for each in table.options if each.get for line in property_of(table, each))
        yield f"\nexport abstract class {table.described}Properties extends Handle {{{members}\n}}"


FILES = {
    "bindings/web/rust/fields.rs": exports,
    "bindings/web/src/descriptions/fields.ts": descriptions,
    "bindings/web/src/handles/fields.ts": handles,
}
