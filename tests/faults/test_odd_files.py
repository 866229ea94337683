"""What a person can leave in the vault, other than a plain note, costs no note and is never passed over in silence."""

import os
import sys

import pygit2
import pytest

from jacked.base import clock
from jacked.core.store import failures
from tests.support.clones import LOGS

NOTE = "groups/shop/decision/use-cents.md"


@pytest.mark.parametrize("locked", [NOTE, "groups/shop/decision"])
def test_what_cannot_be_read_is_not_taken_for_deleted(machine, shop, locked):
    machine.add("Use cents")
    (machine.vault / locked).chmod(0)
    try:
        machine.process("log", "Goes on.", obey_permissions=True)
        said = machine.process("doctor", obey_permissions=True, code=None).out
    finally:
        (machine.vault / locked).chmod(0o755)
    assert NOTE in machine.vault.git("ls-tree", "-r", "HEAD")
    assert NOTE in said and "Permission denied" in said


def test_a_file_and_a_folder_never_replace_each_other(machine, shop):
    day = f"{LOGS}/today-{clock.today()}.md"
    names = ("groups/shop/decision", f"{day}/mine.md")
    mine = [machine.vault.write(name, "Mine.") for name in names]
    for command in (("add", "--type", "decision", "--title", "Cents", "--body", "Always."), ("log", "More.")):
        assert machine.refusal(*command)["code"] == "in-the-way"
    assert [file.read_text() for file in mine] == ["Mine."] * 2


@pytest.mark.parametrize("name", ["no\xa0break", "配送\u3000メモ", "Shot 9.41\u202fAM", "👩\u200d💻"])
def test_the_worker_commits_a_file_of_any_name(machine, shop, name):
    os.utime(machine.vault.write(f"groups/shop/{name}.md", "Typed."), (1, 1))
    machine.run("queue", "run")
    assert machine.vault.is_clean()


def test_a_note_can_be_anchored_to_a_name_with_a_wide_space(machine, shop):
    shop.commit(files={(name := "配送\u3000メモ.txt"): "Rates."})
    machine.add("Use cents", "No floats.", "--files", name)
    told = machine.hook("pre-tool", tool_name="Read", tool_input={"file_path": str(shop / name)})
    assert "Use cents" in told.context


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_reported(machine, shop):
    machine.vault.write(os.fsdecode(b"groups/shop/caf\xe9.md"), "Typed.")
    machine.run("queue", "run", code=None)
    machine.run("log", "Goes on.")
    assert "caf?.md is not committed: its name is not UTF-8" in machine.run("doctor", code=1).out


def test_an_ending_in_capitals_is_a_note_like_any_other(machine, shop):
    machine.vault.write("groups/shop/OLD.MD", "See [[use-cents]].")
    machine.add("Use cents")
    machine.run("edit", "use-cents", "--rename", "whole-cents")
    assert machine.vault.read("groups/shop/index.md").count("OLD.MD") == 1
    assert "whole-cents" in machine.json("show", "OLD")["body"]


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("groups/shop/plan.md.txt", "plan.md.txt: its name does not end in .md"),
        ("groups/shop/plan.markdown", "plan.markdown: its name does not end in .md"),
        ("groups/SHOP/plan.md", "SHOP and shop differ only by case"),
    ],
)
def test_a_note_that_would_not_be_found_is_named(machine, shop, path, said):
    machine.vault.write(path, "Typed.")
    assert said in machine.run("doctor").out


@pytest.mark.parametrize(
    ("said", "code"),
    [
        ("failed to lock file '/v/.git/refs/heads/main.lock' for writing", "git-locked"),
        ("the index is locked; this might be due to a concurrent or crashed process", "git-locked"),
        ("could not read '/v/groups/shop/decision/row-lock.md': Input/output error", "vault-git"),
        ("invalid stored block lengths", "vault-git"),
    ],
)
def test_only_gits_own_lock_is_something_to_wait_for(said, code):
    assert failures.explained(pygit2.GitError(said), "/v").code == code


def test_a_line_break_in_a_name_does_not_start_a_line_of_search(machine, shop):
    machine.vault.write("groups/shop/two\nlines.md", "# Pallets\n\nThey leave on Mondays.")
    assert machine.run("search", "pallets").out.startswith("groups/shop/two\\nlines.md:")


@pytest.mark.parametrize("command", [("pipeline", "init"), ("project", "describe", "--draft")])
def test_a_manifest_that_does_not_parse_is_named(machine, shop, command):
    shop.commit("Add Node", {"package.json": '{"dependencies": {"stripe": "1",}}', "a.js": ""})
    assert "does not parse: package.json." in machine.run(*command).err


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_source_has_the_same_line_numbers_with_any_line_ending(machine, shop, ending):
    (shop.path / "stock.py").write_bytes(
        ending.join(["import os", "", "def hold():", "    pass", ""]).encode()
    )
    assert "stock.py:3  function  hold" in machine.run("code", "impact", "stock.py").out
