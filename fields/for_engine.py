"""The engine's part: descriptions, accessors, snapshot records and scene keys."""

from collections.abc import Iterator

from table import TABLES, Field, Table, pascal, wrapped


def doc(text: str) -> str:
    """The documentation of a method or of a struct's field."""
    return wrapped(text, "/// ", indent=4)


def stored_type(field: Field) -> str:
    """Its type in a struct."""
    return f"Option<{field.type.rust}>" if field.is_optional else field.type.rust


def parameters(field: Field) -> tuple[str, str]:
    """The parameters of its builder, and the value that they make."""
    kind = field.type
    names = kind.parts or (field.rust if field.name == "type" else field.name,)
    taken = kind.takes or (kind.rust[1:4] if kind.parts else kind.rust)
    values = ", ".join(map(kind.convert.format, names))
    return ", ".join(f"{name}: {taken}" for name in names), f"[{values}]" if kind.parts else values


def assignment(field: Field, holder: str, value: str, is_option: bool = False) -> str:
    """Statements that give a field its value, which may be an `Option` already."""
    if field.as_number:
        value = f"f32::from({value})"
    elif field.is_optional and not is_option:
        value = f"Some({value})"
    cleared = f"{holder}.{field.excludes} = None;" if field.excludes else ""
    return f"{holder}.{field.rust} = {value};{cleared}"


def reading(field: Field, holder: str) -> str:
    """A field's value, as a description has it."""
    return f"{holder}.{field.rust}" + (" != 0.0" if field.as_number else "")


def check(field: Field, holder: str) -> str:
    """The statement that checks a field, or nothing if any value will do."""
    value = "value" if field.is_optional else f"{holder}.{field.rust}"
    label = f'"{field.label}"'
    if field.most is not None:
        high = field.literal(field.most)
        is_open = field.least is None
        holds = f"{value} > 0.0 && {value} <= {high}" if is_open else f"({field.least}..={high}).contains(&{value})"
        call = f'check::that({holds}, {label}, {value}, "{field.range}")'
    elif field.range:
        call = f"check::{'positive' if field.least is None else 'non_negative'}({label}, {value})"
    else:
        call = field.type.check.format(value, label=label)
    if not call or field.internal:
        return ""
    return f"if let Some(value) = {holder}.{field.rust} {{ {call}?; }}" if field.is_optional else f"{call}?;"


def struct(table: Table) -> Iterator[str]:
    """The struct, with its defaults and its check."""
    is_seen = table.public or not table.description
    yield from (f"/// {line}" for line in table.doc.splitlines())
    yield "#[derive(Clone, Copy, Debug, PartialEq)]"
    yield "#[non_exhaustive]" * table.public + "#[must_use]" * is_seen
    yield f"{'pub' if is_seen else 'pub(crate)'} struct {table.struct} {{"
    for field in table.stored:
        yield from [doc(field.meaning())] * (table.public or field.internal)
        yield f"{'pub' if table.public else 'pub(crate)'} {field.rust}: {stored_type(field)},"
    yield "}\n"
    if table.public or table.description:
        yield f"impl Default for {table.struct} {{ fn default() -> Self {{ Self::DEFAULT }} }}\n"
    defaults = (f"{each.rust}: {'None' if each.is_optional else each.literal(each.default)}" for each in table.stored)
    yield f"impl {table.struct} {{ pub(crate) const DEFAULT: Self = Self {{ {', '.join(defaults)} }};\n"
    checks = "".join(check(field, "self") for field in table.stored)
    yield f"pub(crate) fn {table.check}(&self) -> Result<()> {{ {checks} Ok(()) }}\n"
    if table.shared:
        yield "/// Values that compare equal must have the same bits, since a world stores them once."
        yield "pub(crate) fn without_negative_zeros(mut self) -> Self {"
        for field in (each for each in table.stored if each.type.positive_zero):
            own, fix = f"self.{field.rust}", field.type.positive_zero
            if field.is_optional:
                yield f"{own} = {own}.map(|value| {fix.format('value')});"
            else:
                yield f"{own} += 0.0;" if fix.endswith("0.0") else f"{own} = {fix.format(own)};"
        yield "self }"
    yield "}\n"


def builder(table: Table) -> Iterator[str]:
    """The description's methods."""
    yield f"impl {table.described} {{"
    for field in table.options + [each for each in table.fields if each.kind == "material"]:
        taken, value = parameters(field)
        yield doc(field.meaning())
        body = assignment(field, table.within(field, "self"), value)
        yield f"pub fn {field.builder}(mut self, {taken}) -> Self {{ {body} self }}\n"
    if checks := "".join(check(each, table.within(each, "self")) for each in table.fields if each.tag is None):
        yield "/// Checks the options' ranges, but not their ids."
        yield f"pub(crate) fn check(&self) -> Result<()> {{ {checks} self.{table.holder}.check() }}"
    yield "}\n"


def descriptions() -> Iterator[str]:
    """`builders/fields.rs`."""
    yield """//! The descriptions' options, with their defaults, their builders' methods and their ranges.

    #![allow(clippy::approx_constant, reason = "a table has plain numbers")]

    use super::joint::{check_limits, check_motor, check_spring};
    use crate::error::{Result, check};
    use crate::{Body, BodyId, BodyType, Combine, CompoundId, GroupId, InteractionFilter, JointKind, MassProperties};
    use crate::{Point, Settings, Shape};
    use glam::{DVec2, Vec2};
    """
    for table in TABLES.values():
        yield from struct(table)
        yield from builder(table)


def getter(table: Table, field: Field) -> str:
    """A view's method that reads a field."""
    kind = field.type
    value = reading(field, f"self.{table.holder_of(field)}()") + ".unwrap_or_default()" * field.resolved
    given = kind.rust
    if kind.parts and not kind.takes:
        given = f"({kind.rust[1:4]}, {kind.rust[1:4]})"
        value += ".map(Into::into)" if field.reads_none else ".into()"
    given = f"Option<{given}>" if field.reads_none else given
    return f"{doc(field.meaning(with_default=False))}\npub fn {field.get}(&self) -> {given} {{ {value} }}\n"


def setter(table: Table, field: Field) -> str:
    """A view's method that changes a field. The view has `set_HOLDER`, and `replace_HOLDER` for what needs no check."""
    holder = table.holder_of(field)
    is_option = bool(field.removable) and not field.type.parts
    taken, value = (f"{field.name}: {stored_type(field)}", field.name) if is_option else parameters(field)
    can_fail = bool(check(field, "")) or field.type.is_id
    text = f"Changes [`{field.builder}`](crate::{table.described}::{field.builder}())."
    text += " `None` takes it away." * is_option
    if table.name == "settings":
        text += " It wakes every body if that is different."
    errors = "\n///\n/// # Errors\n/// If the value is not valid." * can_fail
    return f"""{doc(text)}{errors}
    pub fn {field.set}(&mut self, {taken}) {"-> Result<()>" * can_fail} {{
        let mut {holder} = *self.{holder}();
        {assignment(field, holder, value, is_option)}
        self.{"set" if can_fail else "replace"}_{holder}({holder}){";" * (not can_fail)}
    }}\n"""


def accessors() -> Iterator[str]:
    """`world/fields.rs`."""
    yield """//! Reading and changing the options of what is in a world.

    use super::{BodyMut, BodyRef, JointMut, JointRef, ShapeMut, ShapeRef, World};
    use crate::{BodyType, Combine, CompoundId, Fluid, GroupId, InteractionFilter, MassProperties, Material, Result};
    use glam::Vec2;
    """
    for table in (each for each in TABLES.values() if each.views):
        reader, changer = (view if view == "World" else f"{view}<'_>" for view in table.views)
        fields = table.options + [each for each in table.fields if each.kind == "material"]
        fields = [each for each in fields if table.holder_of(each)]
        yield f"impl {reader} {{"
        yield from (getter(table, each) for each in fields if each.get and "get" not in each.by_hand)
        yield f"}}\n\nimpl {changer} {{"
        yield from (setter(table, each) for each in fields if each.set and "set" not in each.by_hand)
        yield "}\n"


def record(table: Table) -> Iterator[str]:
    """A struct's byte form, and its list for a diff."""
    fields = sorted(table.stored, key=lambda each: each.tag or 0)
    earlier = [f"{each.rust}: {each.literal(each.first_default)}," for each in fields if each.first_default is not None]
    unstored = f"Self {{ {''.join(earlier)} ..Self::DEFAULT }}" if earlier else "Self::DEFAULT"
    yield f"impl Tagged for {table.struct} {{ const UNSTORED: Self = {unstored};"
    yield f"const TAGS: u64 = {sum(1 << (each.tag or 0) for each in fields):#x};\n"
    yield "fn tags(&self) -> u64 {"
    flags = []
    for field in fields:
        own, usual = (field.type.bits.format(f"{holder}.{field.rust}") for holder in ["self", "Self::UNSTORED"])
        differs = "true" if field.kind == "material" else f"{own} != {usual}"
        flags.append(f"bit({field.tag}, {f'self.{field.rust}.is_some()' if field.is_optional else differs})")
    yield " | ".join(flags) + "}\n"
    yield "fn write_fields(&self, tags: u64, out: &mut Vec<u8>) {"
    for field in fields:
        own = f"self.{field.rust}"
        yield f"write_field(tags, {field.tag}, {f'{own}.as_ref()' if field.is_optional else f'Some(&{own})'}, out);"
    yield "}\n\nfn read_fields(tags: u64, input: &mut Reader) -> Result<Self> { Ok(Self {"
    for field in fields:
        usual = "" if field.is_optional else f".unwrap_or(Self::UNSTORED.{field.rust})"
        yield f"{field.rust}: read_field(tags, {field.tag}, input)?{usual},"
    yield "}) }\n\nfn list(&self, out: &mut Fields) {"
    for field in table.stored:
        yield (
            "self.material.list(out);" if field.kind == "material" else f'out.add("{field.label}", self.{field.rust});'
        )
    yield "} }\n"


def records() -> Iterator[str]:
    """`snapshot/fields.rs`."""
    yield """//! The descriptions' fields, by their tags.

    use super::codec::Reader;
    use super::listing::Fields;
    use super::tagged::{Tagged, bit, read_field, write_field};
    use crate::builders::{BodyOptions, Rules, ShapeProps};
    use crate::{Character, Fluid, Joint, Material, Result};
    """
    for table in TABLES.values():
        yield from record(table)


def keys_of(table: Table) -> Iterator[str]:
    """The keys that a table has in a scene file, and their conversions."""
    name = f"{pascal(table.name)}Keys"
    fields = [each for each in table.options if "scene" not in each.by_hand]
    keys = {each.name: "r#type" if each.name == "type" else each.name for each in fields}
    yield f'records! {{\n    {name} "a {table.name}" {{'
    yield from (f"        {keys[each.name]}: Option<{each.type.scene}>," for each in fields)
    yield f"    }}\n}}\n\nimpl {name} {{"
    yield f"pub fn apply(&self, it: &mut {table.described}, ids: &Ids) -> Result<()> {{"
    for field in fields:
        change = assignment(field, table.within(field, "it"), "value")
        typed = "::<bool, _>" * field.as_number
        yield f'if let Some(value) = given{typed}(&self.{keys[field.name]}, "{field.name}", ids)? {{ {change} }}'
    yield f"Ok(()) }}\n\npub fn of(it: &{table.described}, numbering: &Numbering) -> Self {{ Self {{"
    for field in fields:
        value = reading(field, table.within(field, "it"))
        value = value if field.is_optional else f"changed({value}, {field.literal(field.default)})"
        yield f"{keys[field.name]}: written({value}, numbering),"
    yield "} } }\n"


def keys() -> Iterator[str]:
    """`scene/fields.rs`."""
    yield """//! The descriptions' options as the keys of a scene file. A key at its default is not written.

    #![allow(clippy::approx_constant, reason = "a table has plain numbers")]

    use super::error::Result;
    use super::keys::{changed, given, written};
    use super::numbering::{Ids, Numbering};
    use super::object::records;
    use super::records::{MotorRecord, SpringRecord};
    use super::values::{Index, Pair, Whole, Word};
    use crate::{Body, BodyType, Character, Combine, Fluid, Joint, Settings, Shape};
    use glam::{DVec2, Vec2};
    """
    for table in (each for each in TABLES.values() if each.name != "material"):
        yield from keys_of(table)


FILES = {
    "engine/src/builders/fields.rs": descriptions,
    "engine/src/world/fields.rs": accessors,
    "engine/src/snapshot/fields.rs": records,
    "engine/src/scene/fields.rs": keys,
}
