"""What a person reads when the casino cannot start."""

import socket

import pytest

from casino.ops.local.ports import LOOPBACK, free_port
from tests.support.stack import Stack


@pytest.fixture
def stopped():
    stack = Stack()
    yield stack
    stack.close()


def refusal(stack, *command):
    result = stack.run(*command, check=False)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr.splitlines()


def test_help_starts_with_the_casinos_own_commands(stopped):
    names = [line.split()[0] for line in stopped.run("help").stdout.splitlines() if line.startswith("  ")]

    assert names[0] == "up"
    assert {"odds", "reconcile", "token", "web"} <= set(names)


@pytest.mark.parametrize("command", [["token", "player1"], ["web"]], ids=" ".join)
def test_a_command_without_a_database_says_so_in_one_line(stopped, command):
    assert refusal(stopped, *command) == [
        f"No casino runs in {stopped.home}: start it with `casino up`, or set DATABASE_URL."
    ]


def test_a_taken_port(stopped):
    with socket.create_server((LOOPBACK, 0)) as other:
        port = other.getsockname()[1]
        lines = refusal(stopped, "up", "--port", str(port))

    assert lines == [f"Port {port} is in use. Choose another with --port."]


@pytest.mark.parametrize("url", ["sqlite:///casino.db", "postgresql://casino:hunter2@127.0.0.1:port/casino"])
def test_a_malformed_database_url(stopped, url):
    stopped.env["DATABASE_URL"] = url

    assert refusal(stopped, "up", "--port", str(stopped.port)) == [
        "DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME."
    ]


def test_a_database_url_with_no_server_behind_it(stopped):
    stopped.env["DATABASE_URL"] = f"postgresql://casino:hunter2@{LOOPBACK}:{free_port()}/casino"

    reason = refusal(stopped, "up", "--port", str(stopped.port))[0]

    assert reason.startswith("Cannot connect to DATABASE_URL: ")
    assert "hunter2" not in reason


def test_a_data_folder_that_is_a_file(stopped):
    stopped.home.write_text("")

    assert "CASINO_HOME chooses another data folder" in refusal(stopped, "up", "--port", str(stopped.port))[0]


def test_a_setting_with_a_bad_value(stopped):
    stopped.env["CASINO_WEB_THREADS"] = "many"

    (line,) = refusal(stopped, "up")

    assert line.startswith("A setting has a bad value: ")
    assert "'many'" in line
