"""A submission's files, in memory."""

import io
import tarfile
import zipfile

from autograde.intake.archive import File
from tests.support import dump


def as_bytes(content):
    if isinstance(content, dict):
        return dump(content)
    return content.encode() if isinstance(content, str) else content


def file(path, content, upload=0):
    """`content` is bytes, text or a notebook."""
    data = as_bytes(content)
    return File(path, len(data), lambda: data, upload)


def files(contents):
    return [file(path, content) for path, content in contents.items()]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()
