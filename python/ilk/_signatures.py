"""Signatures for `inspect` and `help`. Annotations are the C++ types, as text."""

from inspect import Parameter, Signature
from typing import TypeAlias

CxxParameter: TypeAlias = tuple[str, str, bool, object]  # Its name, its type, whether it has a default, the default.
CxxOverload: TypeAlias = tuple[bool, list[CxxParameter], str | None]  # Whether it takes an object, and its result.


def make_signature(overloads: list[CxxOverload]) -> Signature:
    """Gives the signature that all the overloads have, or else one that takes anything."""
    if not overloads or any(other[:2] != overloads[0][:2] for other in overloads):
        return Signature([Parameter("args", Parameter.VAR_POSITIONAL), Parameter("kwargs", Parameter.VAR_KEYWORD)])

    takes_object, declared, result = overloads[0]
    names = {name for name, *_ in declared}
    last_unnamed = max((position for position, (name, *_) in enumerate(declared) if not name), default=-1)
    parameters = [Parameter(_unused("self", names), Parameter.POSITIONAL_ONLY)] if takes_object else []
    for position, (name, annotation, _, default) in enumerate(declared):
        can_be_omitted = all(has_default for _, _, has_default, _ in declared[position:])
        parameters.append(
            Parameter(
                name or _unused(f"arg{position}", names),
                Parameter.POSITIONAL_ONLY if position <= last_unnamed else Parameter.POSITIONAL_OR_KEYWORD,
                default=default if can_be_omitted else Parameter.empty,
                annotation=annotation,
            )
        )
    return Signature(parameters, return_annotation=result or Signature.empty)


def _unused(name: str, taken: set[str]) -> str:
    return _unused(name + "_", taken) if name in taken else name
