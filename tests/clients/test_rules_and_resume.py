"""Guards and the resume pointer with the real Claude Code."""

import pytest

from tests.support.claude_client import ClaudeClient

pytestmark = pytest.mark.clients


@pytest.fixture
def client(machine, repo):
    with ClaudeClient(machine.env) as made:
        yield made


def test_a_correction_becomes_a_guard_that_stops_the_command_in_the_next_session(machine, repo, client):
    ran, yarn = machine.home / "ran", machine.bin / "yarn"
    yarn.write_text(f"#!/bin/sh\necho ran >> {ran}\n")
    yarn.chmod(0o755)
    install = {"tool": "Bash", "input": {"command": "ls && yarn install"}}
    client.script(install, {"text": "Installed."}, {"text": "Understood."})
    client.session(repo, "Install the dependencies.", "No, never use yarn here. This repo uses pnpm.")
    machine.run("queue", "run")
    [lesson] = machine.json("list", "--type", "lesson")["notes"]
    assert (lesson["status"], ran.read_text()) == ("candidate", "ran\n")

    machine.run("review", "accept", lesson["id"])
    client.script(install, {"text": "I was stopped."})
    client.session(repo, "Set up the project.")
    assert ran.read_text() == "ran\n"
    assert client.saw(f'Stopped by the user\'s lesson "{lesson["title"]}"')
    assert machine.json("rule", "list")["rules"][0]["guard"]["heeded"] == 1
    assert machine.problems() == []


def test_a_warning_arrives_with_the_result_and_an_unanswered_ask_stops_the_call(machine, repo, client):
    machine.run(
        "rule", "add", "--title", "Mind the scratch", "--body", "It is shared.", "--match", "touch scratch"
    )
    machine.run(
        "rule",
        "add",
        "--title",
        "Locks",
        "--body",
        "Tools write them.",
        "--path",
        "*.lock",
        "--action",
        "ask",
    )
    write = {"tool": "Write", "input": {"file_path": str(repo / "uv.lock"), "content": ""}}
    client.script({"tool": "Bash", "input": {"command": "touch scratch"}}, write, {"text": "Done."})
    client.session(repo, "Go on.")
    assert (repo / "scratch").exists() and client.saw("This call goes against the user's rule")
    assert not (repo / "uv.lock").exists()
    scores = {rule["title"]: rule["guard"]["heeded"] for rule in machine.json("rule", "list")["rules"]}
    assert scores == {"Mind the scratch": 1, "Locks": 1}


def test_a_killed_session_is_offered_to_the_next(machine, repo, client):
    write = {"tool": "Write", "input": {"file_path": str(repo / "refund-plan.md"), "content": "# Steps\n"}}
    client.script(write, {"text": "Planned."})
    client.session(repo, "Add refunds to the ledger.", kill=True)
    assert [session["state"] for session in machine.json("session", "list")["sessions"]] == ["gone"]
    client.script({"text": "Hello."})
    client.session(repo, "Good morning.")
    assert client.saw(
        "(offer to resume it)\n- Last request: Add refunds to the ledger.\n- Plan: refund-plan.md\n"
    )
    assert client.saw("- Uncommitted: refund-plan.md")


def test_a_linked_skill_is_found_by_the_host(machine, repo, client):
    text = (
        "---\nname: release\ndescription: Use when cutting a release.\ntags: []\n---\nTag the quokka build.\n"
    )
    machine.vault.commit("Add a skill", {"global/skill/release/SKILL.md": text})
    machine.run("skill", "link")
    client.script({"text": "Tagged."})
    client.session(repo, "/release")
    assert client.saw("Tag the quokka build.")
