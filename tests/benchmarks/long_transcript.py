"""The memory that capturing a very long session takes.

python -m tests.benchmarks.long_transcript [MEGABYTES]
"""

import sys
import tempfile
from pathlib import Path

from jacked.core import queue
from tests.benchmarks.meter import measure
from tests.support.captured import entries
from tests.support.machine import Machine, link_tools
from tests.support.transcripts import Session


def main(megabytes):
    with tempfile.TemporaryDirectory() as folder:
        (tools := Path(folder, "tools")).mkdir()
        with Machine(Path(folder).resolve() / "machine", link_tools(tools)).active() as machine:
            machine.make_vault(shop=["shop-api"])
            session, turns = Session(machine.home, machine.repo()), 0
            while not turns or session.path.stat().st_size < megabytes * 1e6:
                turns += 1
                session.user(f"Take step {turns}").run("make test", "a line of output\n" * 600)
                session.edit(f"src/part{turns}.py").agent(f"Step {turns} is done. " * 50)
            queue.put("session", "long", {"path": str(session.path)})
            used = measure(machine, ["jacked", "queue", "run"])
            assert f"Last request: Take step {turns}" in entries()[0].text
    print(f"{megabytes} MB, {turns:,} turns: {used.megabytes:.0f} MB at the peak, {used.cpu:.1f} s of CPU")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
