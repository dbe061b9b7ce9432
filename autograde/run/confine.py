"""Lock a process in. `prepare` runs in the warden, and `restrict` in the child that it forks."""

import contextlib
import os
import resource
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import autograde
import lib
from autograde.course.settings import Limits
from autograde.run import linux, syscalls
from autograde.run.job import Mode

_SYSTEM = "/usr /lib /lib64 /bin /nix/store /etc/ld.so.cache /etc/alternatives /etc/localtime"
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_NOBODY = 65534
_MB = 2**20


@cache
def readable(secrets: tuple[str, ...]) -> list[str]:
    """The system's and Python's libraries, with any secret folder among them cut out."""
    wanted = [
        *_SYSTEM.split(),
        *(f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)),
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *(sys.executable, f"{sys.prefix}/pyvenv.cfg"),  # a test may run a script
        *(path for path in sys.path if path == site.USER_SITE or path.endswith("-packages")),
        *lib.__path__,
        *autograde.__path__,
    ]
    hidden = [Path(secret).resolve() for secret in secrets]
    paths = {Path(path) for path in wanted if Path(path).exists()}
    paths = {allowed for path in paths for allowed in _without(path, hidden)}
    return sorted(str(path) for path in paths if not paths.intersection(path.parents))


def _without(path: Path, secrets: Sequence[Path]) -> Iterator[Path]:
    real = path.resolve()
    if not any(secret.is_relative_to(real) for secret in secrets):
        yield path
    elif real not in secrets:
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _without(child, secrets)


def prepare(mode: Mode, paths: Sequence[str], limits: Limits) -> str:
    """Make the scratch folder and return it. With namespaces, build a new root around it."""
    if mode != "namespaces":
        return tempfile.mkdtemp(prefix="course-scratch-")
    user, group = os.geteuid(), os.getegid()
    spaces = linux.NEWNS | linux.NEWIPC | linux.NEWPID | linux.NEWNET
    linux.unshare(spaces | linux.NEWUSER if user else spaces)
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    linux.make_mounts_private()

    # The new root covers /tmp, where some of the sources may lie, so they are opened first.
    sources = {path: os.open(path, os.O_PATH) for path in (*paths, *_DEVICES)}
    root = Path("/tmp")
    linux.mount_memory(str(root), "size=1m,mode=755")
    os.umask(0o022)
    for path, handle in sources.items():
        source, target = Path(f"/proc/self/fd/{handle}"), root / path.lstrip("/")
        (target if source.is_dir() else target.parent).mkdir(parents=True, exist_ok=True)
        if not source.is_dir():
            target.touch()
        linux.bind(str(source), str(target))
        os.close(handle)
    for folder in ("scratch", "dev/shm"):
        (root / folder).mkdir(exist_ok=True)
    linux.make_read_only(str(root))
    linux.mount_memory(str(root / "scratch"), f"size={limits.disk_mb}m,nr_inodes=4096,mode=1777")
    linux.bind(str(root / "scratch"), str(root / "dev/shm"))  # multiprocessing keeps locks there
    linux.replace_root(str(root))
    return "/scratch"


def restrict(mode: Mode, paths: Sequence[str], limits: Limits, scratch: str, size: int) -> None:
    """Give up everything but the scratch folder. `size` is the memory already in use, in bytes."""
    os.setsid()
    os.chdir(scratch)
    os.environ.clear()
    os.environ.update(HOME=scratch, TMPDIR=scratch, PATH="/usr/bin:/bin", OPENBLAS_NUM_THREADS="1")
    tempfile.tempdir = scratch
    caps = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: limits.disk_mb * _MB,
        resource.RLIMIT_NOFILE: 128,
    }
    if size:
        caps[resource.RLIMIT_AS] = size + limits.memory_mb * _MB
    if mode == "namespaces":
        as_root = os.geteuid() == 0
        if as_root:
            _leave_root(paths)
        # Under the same user, the warden counts as one of the processes.
        caps[resource.RLIMIT_NPROC] = limits.processes if as_root else limits.processes + 1
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (cap if hard < 0 else min(cap, hard),) * 2)
    if mode == "none":
        return

    rules = syscalls.build(mode == "namespaces")
    if mode == "landlock" and not (rules and linux.landlock_version()):
        raise OSError("libseccomp is not installed" if not rules else "the kernel has no Landlock")
    linux.drop_privileges()
    if linux.landlock_version():
        linux.landlock(paths, [scratch, *_DEVICES])
    if rules:
        rules.load()


def _leave_root(paths: Sequence[str]) -> None:
    """Root is exempt from the limit on processes, so become nobody, with a count of our own."""
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)
    for path in paths:
        if not os.access(path, os.R_OK):
            raise OSError(f"{path} cannot be read by an unprivileged user")
    with contextlib.suppress(OSError):
        linux.unshare(linux.NEWUSER)
