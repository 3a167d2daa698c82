"""The exceptions for ilk's own errors. Each is also the built-in exception that Python code would expect."""


class Error(Exception):
    """The base of them all. An exception from C++ code is not one of these."""

    kind: str = ""
    """The name of its `ilk::ErrorKind`."""
    path: str = ""
    """The way to the place that failed, such as "lines[2].qty". It may be empty."""


class ArgumentError(Error, TypeError):
    """A value of the wrong type, arguments that fit no overload, or something that the type cannot do."""


class MemberError(Error, AttributeError):
    """A name that the class does not have."""


class AmbiguousError(ArgumentError, MemberError):
    """A name, a base or a call that could mean two things."""


class RangeError(Error, ValueError, OverflowError):
    """A value that would change on its way to C++, or that breaks its stated range."""


class ReadOnlyError(Error, TypeError, AttributeError):
    """An attempt to change something that is const."""


class NullError(Error, TypeError, ValueError):
    """None, or a null pointer, where an object is needed."""


class LifetimeError(Error, ReferenceError):
    """An object that is gone, or a use that would leave a pointer dangling."""


class LoadError(Error, ImportError):  # type: ignore[misc]  # Both have a path.
    """A file that is no usable module."""


class MissingError(Error, LookupError):
    """A type or a key that is not there."""


class FormatError(Error, ValueError):
    """Text that cannot be parsed, or a row that a database refuses."""


class FileError(Error, OSError):
    """A file or a database that cannot be used."""


_CLASSES: dict[str, type[Error]] = {
    "no_such_type": MissingError,
    "no_such_member": MemberError,
    "no_such_key": MissingError,
    "ambiguous": AmbiguousError,
    "wrong_type": ArgumentError,
    "wrong_receiver": ArgumentError,
    "wrong_arguments": ArgumentError,
    "no_matching_overload": ArgumentError,
    "unsupported": ArgumentError,
    "out_of_range": RangeError,
    "read_only": ReadOnlyError,
    "null_value": NullError,
    "lifetime": LifetimeError,
    "syntax": FormatError,
    "constraint": FormatError,
    "bad_module": LoadError,
    "io": FileError,
    "busy": FileError,
}

for _class in (Error, *_CLASSES.values()):
    _class.__module__ = "ilk"


def make_error(kind: str, message: str, path: str) -> Error:
    error = _CLASSES.get(kind, Error)(message)
    error.kind = kind
    error.path = path
    return error
