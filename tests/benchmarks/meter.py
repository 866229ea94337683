"""What one process uses, with the children that it waits for."""

import json
import subprocess
import sys
import tempfile
from typing import NamedTuple

# A child's peak starts at the size of its parent, so a small process stands in between.
_BETWEEN = """
import os, sys, time
began = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", status, used.ru_utime + used.ru_stime, time.perf_counter() - began, used.ru_maxrss, end="")
"""


class Used(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    said: str


def measure(machine, command, stdin=None, env=None):
    """One run, which must succeed. `said` is all that it printed."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(json.dumps(stdin or {}).encode())
        given.seek(0)
        argv = [sys.executable, "-S", "-c", _BETWEEN, *map(str, command)]
        streams = {"stdin": given, "stdout": output, "stderr": output}
        subprocess.run(argv, cwd=machine.cwd, env=machine.env | (env or {}), check=True, **streams)
        output.seek(0)
        said, status, cpu, wall, peak = output.read().decode().rsplit(" ", 4)
    assert status == "0", f"{command}: {said}"
    return Used(float(cpu), float(wall), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6, said)
