"""Writes the Bevy plugin's components, and the code that takes their values to the engine."""

from collections.abc import Iterator
from dataclasses import replace

from for_engine import assignment, doc
from table import TABLES, Field, Table, pascal

PER_AREA = "kilograms to a square unit"
"""The plugin takes such a value to a square metre, so that masses do not depend on the size of a pixel."""

TYPES = {
    "flag": ("bool", "{}"),
    "number": ("f32", "{}"),
    "precise": ("f64", "{}"),
    "factor": ("u8", "{}"),
    "count": ("u32", "{}"),
    "vector": ("Vec2", "to_engine({})"),
    "direction": ("Vec2", "to_engine({})"),
    "point": ("Vec2", "to_engine({})"),
    "anchors": ("[Vec2; 2]", "{}.map(to_engine)"),
    "budget": ("[u32; 2]", "{}"),
    "limits": ("[f32; 2]", "{}"),
    "motor": ("[f32; 2]", "{}"),
    "spring": ("[f32; 2]", "{}"),
    "combine": ("Combine", "{}.to_engine()"),
    "mass_properties": ("MassProperties", "{}.to_engine()"),
    "filter": ("CollisionLayers", "{}.to_engine()"),
    "fluid": ("Fluid", "{}.to_engine(square_meter)"),
}
"""By kind, the type in Bevy and the template of its conversion. Entities take the place of the other kinds."""

DERIVES = "Reflect, Clone, Copy, Debug, PartialEq"


def options(table: Table) -> list[Field]:
    """The fields that the plugin has."""
    return [each for each in table.options if each.bevy and each.kind in TYPES]


def held_type(field: Field) -> str:
    """The type in which a struct holds a field."""
    own = TYPES[field.kind][0]
    return f"Option<{own}>" if field.is_optional else own


def default(field: Field) -> str:
    """The value that a struct holds when none was given."""
    if field.is_optional:
        return "None"
    return f"{held_type(field)}::default()" if field.default == [] else field.literal(field.default)


def meaning(field: Field) -> str:
    """A field's documentation, in the plugin's units, and without what it says of the engine's getter."""
    unit = "kilograms to a square metre" if field.unit == PER_AREA else field.unit
    return replace(field, doc=field.doc.split(" It reads as ")[0], unit=unit).meaning()


def converted(field: Field, value: str) -> str:
    """A value as the engine takes it."""
    return f"{value} / square_meter" if field.unit == PER_AREA else TYPES[field.kind][1].format(value)


def scale_parameter(table: Table) -> str:
    """The parameter for a square metre in square units, if a conversion needs it."""
    return ", square_meter: f32" * any("square_meter" in converted(each, "") for each in options(table))


def component(field: Field) -> str:
    """The component of a body's or a shape's field, unless its value is a component itself."""
    own = TYPES[field.kind][0]
    if own == field.bevy:
        return ""
    if field.kind == "flag":
        text = field.meaning(with_default=False).replace("Whether", "Without it," if field.default else "With it,", 1)
        head = f"#[derive(Component, {DERIVES}, Default)] #[reflect(Component, Default)]"
        return f"{doc(text)}\n{head} pub struct {field.bevy};\n"
    # An inspector needs some value with which to add the component.
    first = field.literal(field.example if field.is_optional else field.default)
    return f"""{doc(meaning(field).replace("By default", "Without it,"))}
    #[derive(Component, {DERIVES}, Deref, DerefMut)] #[reflect(Component, Default)]
    pub struct {field.bevy}(pub {own});

    impl Default for {field.bevy} {{ fn default() -> Self {{ Self({first}) }} }}\n"""


def reading(field: Field) -> str:
    """A field's value, given an entity."""
    if field.kind == "flag":
        return f"{'!' * field.default}entity.contains::<{field.bevy}>()"
    given = f"entity.get::<{field.bevy}>()"
    if TYPES[field.kind][0] == field.bevy:
        return f"{given}.copied()" + ".unwrap_or_default()" * (not field.is_optional)
    return f"{given}.map(|own| own.0)" if field.is_optional else f"{given}.map_or({default(field)}, |own| own.0)"


def describe(table: Table) -> Iterator[str]:
    """The method that gives a struct's values to the engine's description."""
    described = f"skerry2d::{table.described}"
    yield f"pub(crate) fn describe(&self, mut it: {described}{scale_parameter(table)}) -> {described} {{"
    for field in options(table):
        value = converted(field, "value" if field.is_optional else f"self.{field.name}")
        call = f"it = it.{field.builder}({field.arguments(value)});"
        yield f"if let Some(value) = self.{field.name} {{ {call} }}" if field.is_optional else call
    yield "it }\n"


def change(table: Table, field: Field) -> str:
    """Rust that gives `view` the value that `new` has. It is a `Result`."""
    own = f"new.{field.name}"
    if not field.is_optional:
        return f"view.{field.set}({field.arguments(converted(field, own))}).outcome()"
    value = converted(field, "value")
    if field.removable:
        function = "to_engine" if value == "to_engine(value)" else f"|value| {value}"
        return f"view.{field.set}({own if value == 'value' else f'{own}.map({function})'}).outcome()"
    other = next(each for each in table.fields if each.name == field.excludes)
    return f"match {own} {{ Some(value) => view.{field.set}({value}).outcome(), None => {change(table, other)} }}"


def edit(table: Table) -> Iterator[str]:
    """The method that makes the engine follow a struct."""
    yield "/// Gives the engine each value of `new` that differs, and keeps those that it takes."
    yield f"""pub(crate) fn edit(&mut self, new: &Self, view: &mut skerry2d::{table.views[1]}{scale_parameter(table)},
    mut refuse: impl FnMut(&'static str, skerry2d::Error)) {{"""
    for field in options(table):
        label = f"PhysicsSettings::{field.name}" if table.name == "settings" else field.bevy
        yield f"""if self.{field.name} != new.{field.name} {{
            let outcome = {change(table, field)};
            match outcome {{ Ok(()) => self.{field.name} = new.{field.name}, Err(error) => refuse("{label}", error) }}
        }}"""
    yield "}\n"


def components(table: Table) -> Iterator[str]:
    """A component for each field, and a struct that gathers their values."""
    name = f"{pascal(table.name)}Options"
    yield from map(component, options(table))
    yield f"/// The values of all those components of a {table.name}."
    yield f"#[derive(Clone, Copy, Debug, PartialEq)] pub(crate) struct {name} {{"
    yield from (f"pub {each.name}: {held_type(each)}," for each in options(table))
    yield f"}}\n\nimpl {name} {{ pub(crate) fn of(entity: EntityRef) -> Self {{ Self {{"
    for field in options(table):
        # Of two that exclude each other, the later one counts.
        rivals = (each for each in options(table) if each.name == field.excludes and each.name > field.name)
        unless = "".join(f".filter(|_| !entity.contains::<{each.bevy}>())" for each in rivals)
        yield f"{field.name}: {reading(field)}{unless},"
    yield "} }\n"
    yield from describe(table)
    yield from edit(table)
    yield "}\n"


def struct(table: Table, name: str, role: str, text: str, attributes: str = "") -> Iterator[str]:
    """One struct with all of a table's fields. Its role is `Component`, `Resource` or none."""
    role += ", " * bool(role)
    yield doc(text)
    yield f"#[derive({role}{DERIVES})] #[reflect({role}Default)] {attributes} #[non_exhaustive] pub struct {name} {{"
    for field in options(table):
        yield f"{doc(meaning(field))}\npub {field.name}: {held_type(field)},"
    values = ", ".join(f"{each.name}: {default(each)}" for each in options(table))
    yield f"}}\n\nimpl Default for {name} {{ fn default() -> Self {{ Self {{ {values} }} }} }}\n"


def builder(table: Table, holder: str = "self") -> Iterator[str]:
    """A method for each field, as the engine's description has."""
    for field in options(table):
        own = TYPES[field.kind][0]
        names = field.type.parts or (field.name,)
        taken = ", ".join(f"{name}: {own[1:].split(';')[0] if field.type.parts else own}" for name in names)
        value = f"[{', '.join(names)}]" if field.type.parts else field.name
        body = assignment(field, holder, value)
        yield doc(meaning(field))
        yield f"#[must_use] pub fn {field.builder}(mut self, {taken}) -> Self {{ {body} self }}\n"


def everything() -> Iterator[str]:
    """`components/fields.rs`."""
    yield """//! The engine's options, as components.

    #![allow(clippy::approx_constant, reason = "a table has plain numbers")]
    #![allow(clippy::unit_arg, reason = "a setter that cannot fail has an outcome too")]

    use super::values::{CollisionLayers, Combine, MassProperties, Outcome, to_engine};
    use super::{CharacterState, Joint, Visitor, WalkVelocity};
    use bevy_derive::{Deref, DerefMut};
    use bevy_ecs::prelude::*;
    use bevy_math::Vec2;
    use bevy_reflect::prelude::*;
    """
    names = ["body", "shape", "fluid", "character", "joint", "settings"]
    body, shape, fluid, character, joint, settings = (TABLES[name] for name in names)
    yield from components(body)
    yield from components(shape)
    yield from struct(fluid, "Fluid", "Component", "Fills a collider with a fluid, in which others float.")
    yield from ["impl Fluid {", *builder(fluid), *describe(fluid), "}\n"]
    text = "Makes a kinematic or dynamic [`RigidBody`](crate::RigidBody) walk at its [`WalkVelocity`]."
    yield from struct(character, "Character", "Component", text, "#[require(WalkVelocity, CharacterState)]")
    yield from ["impl Character {", *builder(character), *describe(character), "}\n"]
    yield from struct(joint, "JointOptions", "", "The options of a [`Joint`]. `None` stands for its kind's default.")
    yield from ["impl JointOptions {", *describe(joint), "}\n", "impl Joint {", *builder(joint, "self.options"), "}\n"]
    yield from struct(settings, "PhysicsSettings", "Resource", "The solver's settings. A change wakes every body.")
    yield from ["impl PhysicsSettings {", *builder(settings), *edit(settings), "}\n"]
    yield "/// Visits the component of each option of a body or a shape."
    yield "pub(crate) fn visit_options(visitor: &mut impl Visitor) {"
    yield from (f"visitor.visit::<{each.bevy}>();" for each in options(body) + options(shape))
    yield "}"


FILES = {"bindings/bevy/src/components/fields.rs": everything}
