"""A backup or an export that is stopped leaves no hidden file behind."""

import signal
import subprocess
import sys

import pytest

from haymaker_server.cli.support.saving import saving

WRITE_FOR_EVER = """
import pathlib, sys
from haymaker_server.cli.support.saving import saving
with saving(pathlib.Path(sys.argv[1])) as draft:
    print("writing", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def writer(tmp_path):
    command = [sys.executable, "-c", WRITE_FOR_EVER, tmp_path / "stopped"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"writing\n"
        yield process


def test_a_signal_removes_the_unfinished_file(writer, tmp_path):
    writer.terminate()
    assert writer.wait(30) == -signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


def test_the_next_run_removes_what_a_killed_one_left_but_not_what_is_in_use(writer, tmp_path):
    def save():
        with saving(tmp_path / "whole") as draft:
            draft.file.write(b"all")
        return sorted(file.suffix for file in tmp_path.iterdir())

    assert save() == ["", ".unfinished"]
    writer.kill()
    writer.wait(30)
    assert save() == [""]
