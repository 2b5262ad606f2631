"""What the descriptions of shapes and joints share."""

from dataclasses import MISSING, dataclass, fields


@dataclass(frozen=True, repr=False)
class Description:
    """A record with many options, whose `repr` shows only those that were set."""

    def __repr__(self) -> str:
        shown = []
        for field in sorted(fields(self), key=lambda field: field.kw_only is True):
            value = getattr(self, field.name)
            # An array has no single answer to `==`.
            if field.default is MISSING or hasattr(value, "shape") or value != field.default:
                shown.append(f"{field.name}={value!r}")
        return f"{type(self).__name__}({', '.join(shown)})"
