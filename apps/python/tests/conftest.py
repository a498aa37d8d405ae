import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def installed_command():
    return Path(sysconfig.get_path("scripts"), "motes")


@pytest.fixture
def summary(installed_command):
    """What `motes run` prints. `MOTES_COMMAND` names a build of it that has no Python round it."""

    def run(*arguments):
        line = [os.environ.get("MOTES_COMMAND", installed_command), "run", "--json", *map(str, arguments)]
        return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)

    return run
