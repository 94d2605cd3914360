"""The refusal of outputs that would destroy an input, or each other."""

import os

from ._errors import InputError
from ._options import FilePath


def keep_apart(inputs: dict[str, object], **outputs: FilePath | None) -> None:
    """Raises `InputError` if an output is named twice, or is one of `inputs`. Only files count as inputs."""
    taken = {
        role: path for role, path in inputs.items() if isinstance(path, str | os.PathLike) and os.path.isfile(path)
    }
    for role, path in outputs.items():
        if path is None:
            continue
        for other_role, other in taken.items():
            if _is_same(path, other):
                raise InputError(f"{os.fspath(path)}: {role} would replace {other_role}; name another file")
        taken[role] = path


def _is_same(one: FilePath, other: FilePath) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.isfile(one) and os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)
