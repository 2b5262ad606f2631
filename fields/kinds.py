"""The kinds of value that a field can have, and how each language and format spells them."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Kind:
    """In a template, `{}` stands for the value, and `{0}` for its first number."""

    rust: str
    literal: str = "{}"
    """Template of a value in Rust."""
    takes: str = ""
    """The type of a parameter, if that is converted to `rust`."""
    convert: str = "{}"
    """Template of that conversion."""
    parts: tuple[str, ...] = ()
    """The two parameters of a value that is a pair."""
    check: str = ""
    """Template of the check that every value must pass, with `{label}` for its name."""
    is_id: bool = False
    """Whether a world may refuse the value as stale."""
    bits: str = "{}"
    """Template of something that is equal only if the bits are."""
    positive_zero: str = ""
    """Template of the value with each -0 made +0."""
    scene: str = ""
    """The Rust type of its key in a scene file."""
    python: tuple[str, str] = ("", "")
    """The type that goes in, and the type that comes out."""
    typescript: tuple[str, str] = ("", "")
    codecs: tuple[str, str] = ("", "")
    """TypeScript's encoder and decoder."""


def both(name: str) -> tuple[str, str]:
    """A type that is the same going in and coming out."""
    return name, name


NUMBER = Kind(
    "f32",
    check="check::finite({label}, {})",
    bits="{}.to_bits()",
    positive_zero="{} + 0.0",
    scene="f32",
    python=both("float"),
    typescript=both("number"),
    codecs=("put.number", "get.number"),
)
VECTOR = Kind(
    "Vec2",
    literal="Vec2::new({0}, {1})",
    takes="impl Into<Vec2>",
    convert="{}.into()",
    check="check::vector({label}, {})",
    bits="{}.to_array().map(f32::to_bits)",
    positive_zero="{} + 0.0",
    scene="Pair<f32>",
    python=("VecLike", "Vec2"),
    typescript=("Vec2Like", "Vec2"),
    codecs=("put.vector", "get.vector"),
)


def whole(rust: str, encoder: str) -> Kind:
    """An integer with no sign."""
    codecs = (f"put.{encoder}", "get.number")
    return Kind(rust, scene=f"Whole<{rust}>", python=both("int"), typescript=both("number"), codecs=codecs)


def word(rust: str, typescript: str, names: str) -> Kind:
    """An enumeration."""
    codecs = (f"put.oneOf({names})", f"get.oneOf({names})")
    return Kind(
        rust, rust + "::{}", scene=f"Word<{rust}>", python=both(rust), typescript=both(typescript), codecs=codecs
    )


def node(name: str) -> Kind:
    """The id of a group or of a compound."""
    noun = name.lower()
    codecs = (f"put.{noun}", f"get.{noun}")
    return Kind(
        f"{name}Id", f"ids.{noun}", is_id=True, scene="Index", python=both(name), typescript=both(name), codecs=codecs
    )


def drive(name: str, *parts: str) -> Kind:
    """Two numbers of a joint, which are an object in scene files and in TypeScript."""
    return Kind(
        "[f32; 2]",
        literal="[{0}, {1}]",
        parts=parts,
        check=f"check_{name.lower()}({{}})",
        scene=f"{name}Record",
        python=both("tuple[float, float]"),
        typescript=(f"values.{name}", f"Readonly<Required<values.{name}>>"),
        codecs=(f"values.{name.lower()}", f"values.present{name}"),
    )


KINDS = {
    "flag": Kind(
        "bool", scene="bool", python=both("bool"), typescript=both("boolean"), codecs=("put.boolean", "get.boolean")
    ),
    "number": NUMBER,
    "precise": replace(NUMBER, rust="f64", takes="impl Into<f64>", convert="{}.into()", scene="f64"),
    "factor": whole("u8", "byte"),
    "count": whole("u32", "count"),
    "user_data": whole("u64", "userData"),
    "vector": VECTOR,
    "direction": replace(VECTOR, check="check::direction({label}, {})"),
    "point": replace(
        VECTOR,
        rust="DVec2",
        literal="DVec2::new({0}, {1})",
        takes="impl Into<Point>",
        convert="{}.into().0",
        check="check::point({label}, {})",
        bits="{}.to_array().map(f64::to_bits)",
        scene="Pair<f64>",
    ),
    "body_type": word("BodyType", "BodyType", "BODY_TYPES"),
    "combine": word("Combine", "CombineRule", "COMBINE_RULES"),
    "group": node("Group"),
    "compound": node("Compound"),
    "budget": Kind(
        "[u32; 2]",
        literal="[{0}, {1}]",
        parts=("base", "per_shape"),
        scene="Pair<Whole<u32>>",
        python=both("tuple[int, int]"),
        typescript=("PairLike<number>", "Pair<number>"),
        codecs=("put.pair(put.count)", "get.pair(get.number)"),
    ),
    "limits": replace(
        drive("Limits", "low", "high"),
        scene="Pair<f32>",
        typescript=("PairLike<number>", "Pair<number>"),
        codecs=("put.pair(put.number)", "get.pair(get.number)"),
    ),
    "motor": drive("Motor", "speed", "max_force"),
    "spring": drive("Spring", "hertz", "damping_ratio"),
    "anchors": Kind(
        "[Vec2; 2]",
        literal="[Vec2::new({0}, {1}), Vec2::new({2}, {3})]",
        takes=VECTOR.takes,
        convert=VECTOR.convert,
        parts=("a", "b"),
        check='{}.into_iter().try_for_each(|anchor| check::vector("anchor", anchor))',
        python=("tuple[VecLike, VecLike]", "tuple[Vec2, Vec2]"),
        typescript=("PairLike<Vec2Like>", "Pair<Vec2>"),
        codecs=("put.pair(put.vector)", "get.pair(get.vector)"),
    ),
    "mass_properties": Kind(
        "MassProperties",
        literal="MassProperties::new({0}, [{1}, {2}], {3})",
        check="{}.check()",
        positive_zero="{}.without_negative_zeros()",
        python=("tuple[float, VecLike, float]", "MassProperties"),
        typescript=("values.MassProperties", "values.MassProperties<Vec2>"),
        codecs=("values.massProperties", "values.presentMass"),
    ),
    "filter": Kind(
        "InteractionFilter",
        literal="InteractionFilter::default().collision({0}, {1})",
        python=both("Filter"),
        typescript=("values.Filter", "values.PresentFilter"),
        codecs=("values.filter", "values.presentFilter"),
    ),
    "fluid": Kind(
        "Fluid",
        literal="Fluid::new({0}, {1})",
        check="{}.check()",
        positive_zero="{}.without_negative_zeros()",
        scene="FluidKeys",
        python=both("Fluid"),
        typescript=("FluidOptions", "Readonly<PresentFluid>"),
        codecs=("fluidOptions", "presentFluid"),
    ),
    "material": Kind("Material", check="{}.check()", positive_zero="{}.without_negative_zeros()"),
    "joint_kind": Kind("JointKind", literal="JointKind::{}"),
    "bodies": Kind("[BodyId; 2]"),
    "points": Kind("[DVec2; 2]", bits="{}.map(|point| point.to_array().map(f64::to_bits))"),
}

EMPTY_DEFAULTS = {
    "filter": "InteractionFilter::DEFAULT",
    "material": "Material::DEFAULT",
    "bodies": "[BodyId { index: 0, generation: 0 }; 2]",
    "points": "[DVec2::ZERO; 2]",
}
"""What `default = []` stands for in Rust, by kind."""
