"""Run the named benchmarks, or all of them. The exit status is 1 if any target is missed.

Some take words after a colon, such as `rush:300,page`, to run only a part. Each says which at the top of its file.
"""

import argparse
import inspect
import os
import pkgutil
import resource
import signal
import sys
import tempfile
from importlib import import_module
from multiprocessing import get_context

import django

import benchmarks
from benchmarks.support import hardware
from tests.support.stack import clean_environment

NAMES = [
    module.name
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if not module.ispkg and module.name != "__main__"
]
OPEN_FILES = 10_000


def run(choice: str) -> None:
    name, _, rest = choice.partition(":")
    words = rest.split(",") if rest else []
    _allow_many_sockets()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that nothing is left frozen or running.
    django.setup()
    benchmark = import_module(f"benchmarks.{name}")
    if words and not inspect.signature(benchmark.measure).parameters:
        sys.exit(f"{name} takes nothing after its name.")
    print(f"\n{name}: {benchmark.__doc__.splitlines()[0]}", flush=True)
    missed = False
    for figure in benchmark.measure(*words):
        print(f"  {figure}", flush=True)
        missed |= not figure.met
    sys.exit(missed)


def _allow_many_sockets() -> None:
    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= now < OPEN_FILES:
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(most, OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def passes(name: str) -> bool:
    """In a process of its own, since a process caches rows of the one database that it knows."""
    process = get_context("fork").Process(target=run, args=[name])
    process.start()
    process.join()
    return process.exitcode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    names = parser.parse_args().names or NAMES
    if unknown := [name for name in names if name.partition(":")[0] not in NAMES]:
        parser.error(f"there is no benchmark called {unknown[0]}; choose from {', '.join(NAMES)}")
    with tempfile.TemporaryDirectory(prefix="casino-benchmarks-") as empty_home:
        # Nothing may reach a casino that this shell is set up for.
        for name in os.environ.keys() - clean_environment().keys():
            del os.environ[name]
        os.environ.update(
            CASINO_HOME=empty_home, CASINO_MODE="local", DJANGO_SETTINGS_MODULE="casino.settings"
        )
        print(hardware.describe(), flush=True)
        failed = [name for name in names if not passes(name)]
    if failed:
        sys.exit(f"\nMissed or failed: {', '.join(failed)}")
    print("\nEvery target was met.")


if __name__ == "__main__":
    main()
