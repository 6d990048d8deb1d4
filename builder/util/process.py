"""Runs a program so that neither it nor its children outlive this process, even if this one is killed."""

import contextlib
import logging
import os
import shlex
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from builder.util.cancellation import Cancellation
from builder.util.redaction import redact

_LOGGER = logging.getLogger(__name__)
_GRACE_SECONDS = 10  # between SIGTERM and SIGKILL
# Starts a watchdog in the program's process group, then the program. The watchdog blocks on a pipe from
# this process. If this process is killed, the pipe closes and the watchdog kills the group.
_WATCHDOG_SCRIPT = f"""exec 3<&0 </dev/null
( (
    trap '' TERM
    read -r _ <&3
    kill -s TERM 0
    left={_GRACE_SECONDS * 10}
    while [ $((left -= 1)) -gt 0 ] && kill -0 $$; do sleep 0.1; done
    kill -s KILL 0
) >/dev/null 2>&1 & )
exec "$@" 3<&-"""


def output(
    command: Sequence[str], environment: Mapping[str, str], cancellation: Cancellation, folder: Path
) -> tuple[int, str]:
    """Runs `command` with exactly this `environment`. Returns its exit status and its output."""
    lines: list[str] = []
    return run(command, environment, cancellation, lines.append, folder, inherit=False), "\n".join(lines)


def run(
    command: Sequence[str],
    variables: Mapping[str, str],
    cancellation: Cancellation,
    on_line: Callable[[str], None],
    folder: Path | None = None,
    inherit: bool = True,
) -> int:
    """Streams the output of `command`, and returns its exit status. It may `inherit` our environment."""
    _LOGGER.debug("$ %s", redact(shlex.join(command)))
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG_SCRIPT, "build-images", *command],
        cwd=folder,
        env={**os.environ, **variables} if inherit else variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:

        def send(number: int) -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, number)

        def stop() -> None:
            send(signal.SIGTERM)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
            send(signal.SIGKILL)

        assert process.stdout
        try:
            with cancellation.on_cancel(stop):
                for line in process.stdout:
                    on_line(line.rstrip("\n"))
                process.wait()
        except BaseException:
            stop()
            raise
        send(signal.SIGKILL)  # ends the watchdog
    return process.returncode
