"""Notes and stops any attempt to leave the machine, such as a framework's upload of traces."""

import gc
import os
import sys


def _stay_local(event, arguments):
    host = {"socket.getaddrinfo": lambda: arguments[0], "socket.connect": lambda: arguments[1][0]}.get(event)
    if host and host() not in ("127.0.0.1", b"127.0.0.1"):
        with open(os.environ["SHOP_LOG"], "a") as log:  # noqa: PTH123
            print(f"network:{host()}", file=log)
        raise OSError("the tests stay on loopback")


sys.addaudithook(_stay_local)
gc.set_threshold(200_000)  # the recorded apps start much sooner
