import subprocess

from casino.ops.local.child import Child
from casino.ops.local.supervisor import Backoff
from tests.support.processes import alive, family
from tests.support.stack import wait_until


def test_restarts_slow_down_while_a_process_keeps_failing():
    backoff = Backoff()

    assert [second for second in range(100) if backoff.allows(second)] == [0, 1, 3, 7, 15, 31, 61, 91]
    assert [second for second in range(500, 504) if backoff.allows(second)] == [500, 501, 503]


def test_a_child_that_ignores_the_signal_is_killed_with_its_own_children():
    script = "trap '' TERM; sleep 600 & echo ready; wait"
    child = Child(["sh", "-c", script], grace_seconds=0, stdout=subprocess.PIPE)
    with child.process.stdout as output:
        output.readline()
    processes = family(child.process.pid)
    assert len(processes) == 2

    child.stop()

    wait_until(lambda: not alive(processes))
