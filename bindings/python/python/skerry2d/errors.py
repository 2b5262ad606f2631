"""The exceptions. A call that raises one has changed nothing, unless it says otherwise."""


class SkerryError(Exception):
    """The base of all that the engine refuses. An argument of the wrong type is a plain `TypeError`."""


class InvalidValueError(SkerryError, ValueError):
    """A number is out of its range, an array has the wrong shape, or an outline is degenerate."""


class StaleError(SkerryError, LookupError):
    """The body, shape, joint, group or compound is not in this world: it was removed, or is another world's."""


class NotApplicableError(SkerryError, ValueError):
    """The call does not apply to this kind of body, shape or joint."""


class CrowdedError(SkerryError, RuntimeError):
    """More pairs of shapes overlap than the world's pair budget allows."""


class BusyError(SkerryError, RuntimeError):
    """The world is in use, by another thread or by the call that is running your hook or predicate."""


class SnapshotError(SkerryError, ValueError):
    """The bytes are not a snapshot that this release can read."""


class SceneError(SkerryError, ValueError):
    """A scene cannot be read, built or played. The message gives the file, the line and the key."""
