"""Regenerates history.json from a full clone. Run: make history"""

import json
import subprocess
from collections import defaultdict
from functools import cache

from autograde import files
from autograde.upstream import history, source
from autograde.upstream.digest import digest

FIRST_RELEASE = "25337d88"


def main() -> None:
    # People install from a clone, so a folder may come from any commit.
    later = _git("rev-list", f"{FIRST_RELEASE}..HEAD").decode().split()
    digests = defaultdict(set)
    for commit in [FIRST_RELEASE, *later]:
        for path, each in _files_at(commit).items():
            digests[path].add(each)
    stored = {
        "first_release": _files_at(FIRST_RELEASE),
        "digests": {path: sorted(each) for path, each in digests.items()},
    }
    files.write(history.PATH, json.dumps(stored, indent=1, sort_keys=True) + "\n")


def _files_at(commit: str) -> dict[str, str]:
    listing = _git("ls-tree", "-r", "-z", commit, "--", *source.COPIED).decode()
    entries = [entry.split(maxsplit=3) for entry in listing.split("\0") if entry]
    return {path: _digest_of(path, blob) for _mode, _kind, blob, path in entries}


@cache
def _digest_of(path: str, blob: str) -> str:
    return digest(path, _git("cat-file", "blob", blob))


def _git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=source.template())


if __name__ == "__main__":
    main()
