"""A sample of what tests/benchmarks/crashes.py tries in full, and the faults that it has found."""

import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jacked.core.store import journal
from tests.support import workflow_crashes
from tests.support.crashes import SCENES, in_child

NOTE = "groups/shop/decision/use-cents.md"


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs LD_PRELOAD and cc")
@pytest.mark.parametrize(
    ("scenes", "sample"), [(SCENES, "--every=67"), (workflow_crashes.SCENES, "--most=3")]
)
def test_each_command_survives_kills_and_a_full_disk(scenes, sample):
    command = [sys.executable, "-m", "tests.benchmarks.crashes", sample, "--random", "1", *scenes]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("failed []") == 2 * len(scenes)


def full_disk(*args, **options):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("killed_first", [False, True])
def test_a_commit_of_hand_edits_that_fails_leaves_them_on_disk(machine, shop, monkeypatch, killed_first):
    machine.add("Use cents")
    gone = machine.vault / f"{machine.add('Ship on Fridays')}.md"
    gone.unlink()
    typed = {NOTE: "Reworded by hand.", "groups/shop/new.md": "New by hand."}
    for path, text in typed.items():
        machine.vault.write(path, text)

    def killed():
        monkeypatch.setattr(journal, "_stage", lambda *args: journal.os._exit(9))
        machine.run("log", "Killed.")

    if killed_first:
        assert in_child(killed) == 9
    with monkeypatch.context() as patch:
        patch.setattr(journal, "_stage", full_disk)
        assert machine.refusal("log", "Refused.")["code"] == "disk-full"
    machine.run("log", "Works again.")
    assert {path: machine.vault.git("show", f"HEAD:{path}") for path in typed} == typed
    assert not gone.exists() and machine.vault.is_clean()


def test_a_file_that_was_away_for_the_moment_of_its_saving_is_not_deleted(machine, shop, monkeypatch):
    machine.add("Use cents")
    saved, fast_forward = machine.vault.read(NOTE), journal.fast_forward
    (machine.vault / NOTE).unlink()

    def saved_meanwhile(*args, **options):
        monkeypatch.undo()
        machine.vault.write(NOTE, saved)
        return fast_forward(*args, **options)

    monkeypatch.setattr(journal, "fast_forward", saved_meanwhile)
    for said in ("One.", "Two."):
        machine.run("log", said)
    assert machine.vault.read(NOTE) == saved and machine.vault.is_clean()


def test_a_write_that_fails_leaves_no_empty_folder(machine, shop, monkeypatch):
    def write(path, *args, real=journal.files.write, **options):
        if "/vision/" not in path:
            return real(path, *args, **options)
        Path(path).parent.mkdir()
        return full_disk()

    monkeypatch.setattr(journal.files, "write", write)
    assert (
        machine.refusal("add", "--type", "vision", "--title", "Go far", "--body", "Slowly.")["code"]
        == "disk-full"
    )
    assert not (machine.vault / "groups/shop/vision").exists()
