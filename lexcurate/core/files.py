"""Writes that happen whole or not at all, and the digests of files."""

import hashlib
import os
import secrets
from pathlib import Path

_CHUNK_BYTES = 1 << 20


def scratch_name() -> str:
    """Return a hidden file name that no other process will choose."""
    return f".tmp-{os.getpid()}-{secrets.token_hex(4)}"


def write_atomically(path: Path, content: str) -> None:
    """Replace a file's text in one step, so that a kill leaves either the old text or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(scratch_name())
    try:
        scratch.write_text(content, encoding="utf-8", newline="")
        sync(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Wait until a file's content, or a folder's listing, is on the disk."""
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder, and journals its listings anyway.
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sha256(path: Path) -> str:
    """Return the SHA-256 of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digests_with_either_line_end(path: Path) -> tuple[str, str]:
    """Return the SHA-256 that the file would have with LF line ends, and with CRLF."""
    unix = hashlib.sha256()
    windows = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            whole_lines = chunk + file.readline()  # So that no CRLF is split between chunks.
            with_lf = whole_lines.replace(b"\r\n", b"\n")
            unix.update(with_lf)
            windows.update(with_lf.replace(b"\n", b"\r\n"))
    return unix.hexdigest(), windows.hexdigest()
