"""Starts ParaView's programs, from the folder of the one that is running."""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

from support.settings import settings

# So that a build with sanitizers and a busy machine both have time.
PATIENCE = 900


def program(name):
    return str(Path(os.readlink("/proc/self/exe")).with_name(name))


def on_ranks(count):
    return ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(count)] if count else []


def environment(**more):
    """As this process got it. Starting MPI has added to it since, and children would try to join that job."""
    own = dict(
        entry.split("=", 1) for entry in Path("/proc/self/environ").read_text().split("\0") if "=" in entry
    )
    if settings.is_python_plugin:  # As docs/install.md says for Debian's ParaView.
        own["PYTHONPATH"] = str(settings.plugin.with_name("startup"))
    return own | {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"} | more


@contextlib.contextmanager
def running(command, **more):
    """Yields the process, and ends all that it started."""
    with subprocess.Popen(
        command,
        env=environment(**more),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(5)
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def finish(command, **more):
    """Returns what the command printed."""
    with running(command, **more) as process:
        printed, _ = process.communicate(timeout=PATIENCE)
    if process.returncode != 0:
        raise AssertionError(f"{command} ended with {process.returncode}:\n{printed}")
    return printed


@contextlib.contextmanager
def server(ranks, launcher=(), **more):
    """Yields the port of a pvserver, which runs without mpirun for 0 ranks."""
    command = [*on_ranks(ranks), program("pvserver"), "--dr", "--hostname=localhost", "--server-port=0"]
    with running([*launcher, *command], **more) as process:
        printed = ""
        while not (found := re.search(r"Accepting connection.*:(\d+)\n", printed)):
            if not (line := process.stdout.readline()):
                raise AssertionError(f"pvserver did not start:\n{printed}")
            printed += line
        yield int(found[1])
