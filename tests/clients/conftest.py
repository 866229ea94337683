import pytest


@pytest.fixture
def repo(machine):
    """The repo `shop-api`, after a real `jacked init`. Commands run inside it."""
    made = machine.repo("shop-api")
    machine.cwd = made.path
    machine.run("init", "--yes", "--root", made.path.parent)
    return made
