"""Atomic writing: a file is either whole or as it was."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from engine.problems import Place, Refusal


class SavingProblem(StrEnum):
    LOCKED = "saving.locked"
    DISK_FULL = "saving.disk_full"
    NO_FOLDER = "saving.no_folder"
    FAILED = "saving.failed"
    IS_INPUT = "saving.is_input"
    UNKNOWN_FORMAT = "saving.unknown_format"
    TOO_WIDE = "saving.too_wide"


_CAUSES = {
    errno.EACCES: SavingProblem.LOCKED,
    errno.EPERM: SavingProblem.LOCKED,
    errno.EROFS: SavingProblem.LOCKED,
    errno.ENOSPC: SavingProblem.DISK_FULL,
    errno.ENOENT: SavingProblem.NO_FOLDER,
    errno.ENOTDIR: SavingProblem.NO_FOLDER,
}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which takes its place if the block succeeds."""
    draft = path.parent / f".{secrets.token_hex(6)}.part"
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        kind = _CAUSES.get(error.errno or 0, SavingProblem.FAILED)
        raise Refusal.of(kind, Place(str(path)), cause=error.strerror or str(error)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def save_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
