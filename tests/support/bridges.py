"""An engine that is told to have no bridge deletes `docker0`, whoever's it is. So ours get one to spare."""

import contextlib
import fcntl
import socket
import struct

MACHINES = "docker0"
_ADD, _DELETE, _SET_FLAGS = 0x89A0, 0x89A1, 0x8914


def exists(name):
    return name in dict(socket.if_nameindex()).values()


@contextlib.contextmanager
def spare(name):
    """Yields what to give dockerd as `--bridge`."""
    if not exists(MACHINES):
        yield "none"
        return
    request = struct.pack("40s", name.encode())
    with socket.socket() as handle:
        fcntl.ioctl(handle, _ADD, request)
        try:
            yield name
        finally:
            fcntl.ioctl(handle, _SET_FLAGS, request)  # none, which takes it down
            fcntl.ioctl(handle, _DELETE, request)
