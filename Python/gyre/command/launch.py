"""Starts a command, and turns its failure into one line and an exit status.

VTK's readers may crash on a damaged file, and its renderer without OpenGL. So `run` works in a child process,
and this one imports no VTK.
"""

from __future__ import annotations

import contextlib
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib import util
from typing import Any

from ..plugin import plugin_path
from ..survey import devices, why_no_gpu
from .errors import Failure, Status, say
from .names import as_text
from .options import Options, parse

CRASHES = {
    Status.BAD_INPUT: "cannot read {file}: the reader crashed ({how}); is the file damaged?",
    Status.NOT_COMPUTED: "the computation was ended ({how}); did the memory run out?",
    Status.NO_PICTURE: "drawing crashed ({how}); it needs a display, Xvfb, EGL or OSMesa",
    Status.NOT_WRITTEN: "writing crashed ({how})",
}


def _status_of(work: Callable[[], object]) -> int:
    try:
        work()
    except Failure as failure:
        say(str(failure))
        return failure.status
    except KeyboardInterrupt:
        say("interrupted")
        return Status.INTERRUPTED
    return Status.DONE


@contextlib.contextmanager
def _display(is_needed: bool) -> Iterator[None]:
    """A virtual one, where there is none. Without Xvfb, VTK tries EGL and OSMesa."""
    if not is_needed or os.environ.get("DISPLAY") or not shutil.which("Xvfb"):
        yield
        return
    # VTK connects several times, and aborts if it meets the server resetting in between.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1024x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            if server.stdout and (number := server.stdout.readline().strip()):
                os.environ["DISPLAY"] = f":{number}"
            yield
        finally:
            server.terminate()


def _work(options: Options, phase: Any) -> None:
    # ParaView's Python has handlers that would print pages, or hang.
    for number in (signal.SIGABRT, signal.SIGFPE, signal.SIGSEGV, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    from .run import run

    status = None
    try:
        status = _status_of(lambda: run(options, lambda entered: setattr(phase, "value", entered)))
    except Exception:
        say(f"internal error\n{traceback.format_exc()}")
    os._exit(phase.value if status is None else status)


def _run_in_child(options: Options) -> int:
    context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")
    # The status for a crash, as the work goes on.
    phase = context.RawValue("i", Status.BAD_INPUT)
    with _display(bool({"picture", "friction", "state"} & set(options.outputs))):
        child = context.Process(target=_work, args=(options, phase))
        child.start()
        # Ctrl-C reaches the child by itself. A batch system ends only this process.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        child.join()
    code: int = child.exitcode
    if code in tuple(Status):
        return code
    if code == -signal.SIGTERM:
        return 128 - code
    how = f"signal {-code}" if code < 0 else f"status {code}"
    say(CRASHES[Status(phase.value)].format(file=options.file, how=how))
    return int(phase.value)


def _list_devices(as_json: bool) -> None:
    found = devices()
    if as_json:
        print(
            json.dumps({"devices": [each._asdict() for each in found], "why_no_gpu": why_no_gpu()}, indent=2)
        )
        return
    for device in found:
        print(f"{device.name}: {device.total_memory / 1024:.1f} GiB")
    if why_no_gpu():
        print(f"No GPU: {why_no_gpu()}.")


def _check(options: Options) -> None:
    for path in map(str, (options.file, options.output)):
        if as_text(path) != path:
            raise Failure(f"VTK takes only paths that are UTF-8; rename or link {as_text(path)}")
    if util.find_spec("vtkmodules") is None:
        raise Failure('this needs the readers of VTK: pip install "gyre-cfd[run]"', Status.BAD_USAGE)


def _start(arguments: list[str]) -> None:
    options = parse(arguments)
    if options.command == "plugin":
        print(plugin_path())
    elif options.command == "devices":
        _list_devices(options.json)
    elif options.command == "gui":
        _check(options)
        from .gui import start

        start(options)
    else:
        _check(options)
        sys.exit(_run_in_child(options))


def main() -> int:
    return int(_status_of(lambda: _start(sys.argv[1:])))
