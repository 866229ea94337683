"""Other ways to search the same vault. Each takes a machine, a set and queries, and gives ids for each query."""

import json
import re
import sqlite3
import subprocess
from collections import Counter

from jacked.core.search.words import STOP_WORDS
from tests.benchmarks.quality_sets import folder_of, name_of

# Text search alone, and no network. `project add` also needs --no-wait, or it tries to fetch a model for each note.
BASIC_MEMORY_ENV = {
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HF_HUB_OFFLINE": "1",
}


def _words(query):
    return [word for word in dict.fromkeys(re.findall(r"\w+", query.lower())) if word not in STOP_WORDS]


def _output(machine, *command, cwd=None, env=None):
    done = subprocess.run(
        command, cwd=cwd, env=machine.env | (env or {}), input="", capture_output=True, text=True
    )
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def _answers(search, data, queries):
    """One word of a note is tried first, so that a peer that was set up wrongly is not scored as a poor one."""
    last = data.notes[-1]
    word = max(re.findall(r"\b[a-z]+\b", last["body"]), key=len)
    assert search(word, last["scope"]), "the peer does not see the vault"
    for query in queries:
        yield search(query["query"], query["scope"])


def fts5(machine, data, queries):
    """At its best: Porter stems, no stop words, any word may match, and the title counts twice."""
    tables = {}
    for scope in data.scopes:
        tables[scope] = db = sqlite3.connect(":memory:")
        db.execute("CREATE VIRTUAL TABLE notes USING fts5(id UNINDEXED, title, body, tokenize = porter)")
        db.executemany(
            "INSERT INTO notes VALUES (:id, :title, :body)", [n for n in data.notes if n["scope"] == scope]
        )
    sql = "SELECT id FROM notes WHERE notes MATCH ? ORDER BY bm25(notes, 0, 2, 1) LIMIT 5"
    for query in queries:
        match = " OR ".join(f'"{word}"' for word in _words(query["query"])) or '""'
        yield [note for (note,) in tables[query["scope"]].execute(sql, (match,))]


def ripgrep(program, machine, data, queries):
    """It has no ranking, so files go by how many different words of the query they hold."""
    for query in queries:
        patterns = [f"--regexp={word}" for word in _words(query["query"])] or ["--regexp=^$^."]
        folder = machine.vault / f"groups/{query['scope']}/reference"
        lines = _output(
            machine, program, "-iow", "--with-filename", "--no-heading", *patterns, folder
        ).splitlines()
        matches = {(path, word.lower()) for path, _, word in (line.rpartition(":") for line in lines)}
        yield [name_of(path) for path, _ in Counter(path for path, _ in sorted(matches)).most_common(5)]


def claude_jacked(program, machine, data, queries):
    """The query as typed. The vault's format is the same for both tools."""

    def search(text, scope):
        said = _output(machine, program, "memory", "search", "--", text, cwd=folder_of(machine, scope))
        return re.findall(r"reference/(\S+?)\.md:\d+", said)

    return _answers(search, data, queries)


def basic_memory(program, machine, data, queries):
    """Its text search over one MCP connection, with its embedding model off. It rewrites the notes: run it last."""
    env = BASIC_MEMORY_ENV
    for scope in data.scopes:
        folder = machine.vault / f"groups/{scope}/reference"
        _output(machine, program, "project", "add", scope, folder, "--no-wait", env=env)
        _output(machine, program, "reindex", "--project", scope, "--search", env=env)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, "mcp"], env=machine.env | env, text=True, **pipes) as server:
        client = {"name": "benchmark", "version": "1"}
        _call(server, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin)

        def search(text, scope):
            arguments = {"query": text, "project": scope, "output_format": "json"}
            reply = _call(server, "tools/call", name="search_notes", arguments=arguments)
            return re.findall(r'"file_path": ?"([^"]+)\.md"', reply["content"][0]["text"])

        yield from _answers(search, data, queries)


def _call(server, method, **params):
    print(
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
        file=server.stdin,
        flush=True,
    )
    return next(reply for line in server.stdout if "id" in (reply := json.loads(line)))["result"]
