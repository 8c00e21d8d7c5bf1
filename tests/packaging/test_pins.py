import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tests.support.stack import CHECKOUT

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
DECLARED = {
    "base": PROJECT["dependencies"],
    "dev": PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"],
}
MACHINES = {
    "Linux": {"sys_platform": "linux", "platform_machine": "x86_64"},
    "Apple silicon": {"sys_platform": "darwin", "platform_machine": "arm64"},
    "Intel Mac": {"sys_platform": "darwin", "platform_machine": "x86_64"},
}


def applying(lines, machine):
    requirements = [Requirement(line) for line in lines if not line.startswith("#")]
    return [each for each in requirements if not each.marker or each.marker.evaluate(MACHINES[machine])]


def pinned(name, machine):
    pins = applying((CHECKOUT / f"requirements/{name}.txt").read_text().splitlines(), machine)
    return {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("name", DECLARED)
def test_every_declared_dependency_is_pinned_within_its_range(name, machine):
    versions = pinned(name, machine)

    for wanted in applying(DECLARED[name], machine):
        version = versions.get(canonicalize_name(wanted.name))
        assert version, f"{wanted} is not pinned: run scripts/pin"
        assert version in wanted.specifier, f"{wanted} is pinned at {version}: run scripts/pin"


def test_only_intel_macs_are_held_to_the_last_cryptography_with_a_wheel_for_them():
    held = [machine for machine in MACHINES if pinned("base", machine)["cryptography"] in SpecifierSet("<49")]
    assert held == ["Intel Mac"]


def test_every_dependency_has_a_lowest_version():
    for wanted in map(Requirement, DECLARED["base"]):
        assert ">=" in {limit.operator for limit in wanted.specifier}, (
            f"scripts/test-lowest needs one for {wanted}"
        )
