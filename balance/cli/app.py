"""Running a command line, and the exit code for each way that a command can end."""

import errno
import gc
import os
import re
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

import click

from balance.cli.commands import group
from balance.errors import BadInput, Broken
from balance.shell import WINDOWS

BAD_INPUT, BROKEN, INTERRUPTED = 2, 4, 130
GRACE_SECONDS = 0.6
YOUNG_OBJECTS = 200_000  # made between two looks for garbage. Starting up makes about that many, and few die


def _complain(message: str) -> None:
    click.echo(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", message), err=True)


def invoke(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    try:
        code = group.main(arguments, "balance", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        _complain(f"Error: {error.format_message()}")
        return BAD_INPUT
    except (BadInput, Broken) as error:
        _complain(f"Error: {error}")
        return BAD_INPUT if isinstance(error, BadInput) else BROKEN
    except (KeyboardInterrupt, click.Abort):
        _complain("Interrupted.")
        return INTERRUPTED
    except OSError as error:
        if error.errno == errno.EPIPE or (WINDOWS and error.errno == errno.EINVAL and not error.filename):
            return 0  # the output's reader, such as `head`, has closed the pipe
        _complain(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        return BAD_INPUT
    return code if isinstance(code, int) else 0


def _leave(code: int) -> NoReturn:
    """Exit without waiting for threads, since one may be stuck in compiled code."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(code)


def _guarantee_interrupt() -> Any:
    """Python handles Ctrl-C only between its own steps, and LLVM can take seconds over one. So a thread listens."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())

    def listen() -> None:
        while (heard := reader.recv(1)) and heard[0] != signal.SIGINT:
            pass
        if heard and sys.gettrace() is None and "pdb" not in sys.modules:
            time.sleep(GRACE_SECONDS)
            os.write(2, b"\nInterrupted.\n")
            os._exit(INTERRUPTED)

    threading.Thread(target=listen, daemon=True).start()
    return writer


def main() -> NoReturn:
    gc.set_threshold(YOUNG_OBJECTS)
    # On Windows, a pipe or a file would get a code page that lacks most of the world's letters.
    encoding = "utf-8" if WINDOWS and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):
            stream.reconfigure(encoding=encoding, errors="replace")  # type: ignore[union-attr]
    with _guarantee_interrupt():
        code = invoke()
        signal.set_wakeup_fd(-1)
    if code in (BROKEN, INTERRUPTED):
        _leave(code)
    gc.freeze()  # or Python would look through everything once more on its way out
    sys.exit(code)
