"""What this checkout offers to programs, as data that can be stored and compared with a later checkout's."""

import inspect
import json
import pkgutil
import re
import runpy
from argparse import SUPPRESS
from hashlib import sha256
from pathlib import Path
from unittest import mock

import environ
from django.core.management import BaseCommand, get_commands, load_command_class
from django.urls import URLResolver, get_resolver
from drf_spectacular.generators import SchemaGenerator

import casino.settings
from accounts.core.refusals import Code, Refusal
from casino.celery import app
from casino.reports.kinds import KINDS

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGES = ("accounts", "baccarat", "casino")


def describe(names):
    """`names` are the Python names to look for, as MODULE:NAME."""
    surface = {
        "commands": commands(),
        "migrations": migrations(),
        "python": {name: found for name in names if (found := python_name(name))},
        "refusals": {code.value: int(Refusal(code, "").status) for code in Code},
        "reports": {
            name: [[each.name, each.type.name] for each in kind.columns] for name, kind in KINDS.items()
        },
        "routes": sorted(set(routes(get_resolver()))),
        "settings": settings(),
        "tasks": tasks(),
    }
    return json.loads(json.dumps(surface, default=str))


def openapi():
    return json.loads(json.dumps(SchemaGenerator().get_schema(public=True), default=str))


def commands():
    every_commands = {action.dest for action in BaseCommand().create_parser("casino", "any")._actions}
    found = {}
    for name, package in get_commands().items():
        if package.partition(".")[0] in PACKAGES:
            actions = load_command_class(package, name).create_parser("casino", name)._actions
            own = [each for each in actions if each.dest not in every_commands and each.default != SUPPRESS]
            positional = [each for each in own if not each.option_strings]
            found[name] = {f"argument {place}": _option(each) for place, each in enumerate(positional, 1)}
            found[name] |= {flag: _option(each) for each in own for flag in each.option_strings}
    return found


def _option(action):
    default = "one per core" if action.dest == "processes" else action.default
    return {"values": action.nargs, "default": default, "required": action.required}


def migrations():
    files = (file for package in PACKAGES for file in (CHECKOUT / package).rglob("migrations/0*.py"))
    return {str(file.relative_to(CHECKOUT)): sha256(file.read_bytes()).hexdigest() for file in sorted(files)}


def python_name(name):
    """A function's parameters, or a class's own members with theirs. None if the name has gone."""
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return None
    if not inspect.isclass(found):
        return {"()": _parameters(found)}
    own = [base for base in found.__mro__ if base.__module__.partition(".")[0] in PACKAGES]
    members = {member for base in own for member in (*vars(base), *inspect.get_annotations(base))}
    described = {
        member: _parameters(value) if inspect.isfunction(value := getattr(found, member, None)) else []
        for member in sorted(members)
        if not member.startswith("_")
    }
    return described | {"()": _parameters(found)}


def _parameters(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A class that is built in C, such as an exception.
        return []
    optional = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return [
        {
            "name": each.name,
            "keyword_only": each.kind is each.KEYWORD_ONLY,
            "required": each.default is each.empty and each.kind not in optional,
        }
        for each in parameters
    ]


def routes(resolver, prefix=""):
    """Without the names of their parameters, which no caller sees."""
    for entry in resolver.url_patterns:
        route = prefix + re.sub(r"<(?:(\w+):)?\w+>", r"<\1>", str(entry.pattern))
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def settings():
    """Each environment variable that is read, with its default."""
    read, get_value = {}, environ.Env.get_value

    def note(env, name, cast=None, default=None, *args, **options):
        read[name] = default
        return get_value(env, name, cast, default, *args, **options)

    with mock.patch.object(environ.Env, "get_value", note):
        for file in Path(casino.settings.__file__).parent.glob("*.py"):
            runpy.run_path(str(file))
    for file in (CHECKOUT / "casino").rglob("*.py"):
        for name in re.findall(r'os\.environ\.get\("(CASINO_\w+)"', file.read_text()):
            read.setdefault(name, "")
    return read


def tasks():
    """A queue may still hold these names during an upgrade."""
    app.loader.import_default_modules()
    return sorted(name for name in app.tasks if name.partition(".")[0] in PACKAGES)
