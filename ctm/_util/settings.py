"""The arguments of a call as a typed record, and calls written out as code."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from keyword import iskeyword
from typing import Any, ClassVar, Self


@dataclass(frozen=True)
class Settings:
    """What one stage was asked to do. A result shows and saves this as its `parameters`."""

    USUAL: ClassVar[Mapping[str, Any]] = {}  # Defaults that go without saying.

    @classmethod
    def read(cls, parameters: Mapping[str, Any]) -> Self | None:
        """Make the record from `parameters`, or give None if they are someone else's."""
        try:
            return cls(**parameters)
        except TypeError:
            return None

    def arguments(self) -> dict[str, Any]:
        """Give the arguments that a call would have to name."""
        given = asdict(self).items()
        return {name: value for name, value in given if value not in (None, self.USUAL.get(name))}


def as_typed(parameters: Mapping[str, Any]) -> str:
    """Write parameters as they are typed in a call, leaving out those that are None."""
    given = ((name, value) for name, value in parameters.items() if value is not None)
    return ", ".join(_argument(name, value) for name, value in given)


def _argument(name: str, value: Any) -> str:
    plain = str(name).isidentifier() and not iskeyword(name)  # A file's column can have any name.
    return f"{name}={value!r}" if plain else f"**{{{name!r}: {value!r}}}"


def call(function: str, /, *code: str, **options: Any) -> str:
    """Write a call. The first arguments are already code, and the `options` are values."""
    return f"{function}({', '.join(filter(None, [*code, as_typed(options)]))})"
