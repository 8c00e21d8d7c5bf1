"""What a later checkout has taken away from a release. Each function yields one sentence for each break."""

import re


def _each(names):
    """Admin has one route that lists every app. It counts as a route for each, so that an app can be added."""
    found = set()
    for name in names:
        apps = re.search(r"\w+(\|\w+)+", name)
        found |= {name.replace(apps[0], app) for app in apps[0].split("|")} if apps else {name}
    return found


def in_surface(old, new):
    for part in ("migrations", "refusals", "settings", "commands"):
        yield from in_values(old[part], new[part], part)
    for command, options in new["commands"].items():
        for name, option in options.items():
            if command in old["commands"] and name not in old["commands"][command] and option["required"]:
                yield f"casino {command} now needs {name}"
    for part in ("routes", "tasks"):
        yield from (f"{part}: {name} has gone" for name in sorted(_each(old[part]) - _each(new[part])))
    for kind, columns in old["reports"].items():
        if new["reports"].get(kind, [])[: len(columns)] != columns:
            yield f"the {kind} report no longer begins with its released columns"
    for name, members in old["python"].items():
        for member, parameters in members.items():
            if member not in new["python"].get(name, {}):
                yield f"{name} has lost {member}"
            elif not _takes_the_same_calls(parameters, new["python"][name][member]):
                yield f"{name} {member} no longer takes its released arguments"


def in_values(old, new, where):
    """JSON may gain members, and must keep all that it had."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name in new:
                yield from in_values(value, new[name], f"{where}.{name}")
            else:
                yield f"{where}.{name} has gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from in_values(*pair, f"{where}[{place}]")
    elif old != new:
        yield f"{where} was {old!r} and is {new!r}"


def in_rows(old, new, where):
    """A CSV file may gain columns at its end."""
    yield from in_values(old, [row[: len(old[0])] for row in new], where)


def _takes_the_same_calls(old, new):
    by_name = {each["name"]: each for each in new}
    positional = [[each["name"] for each in listed if not each["keyword_only"]] for listed in (old, new)]
    was_required = {each["name"] for each in old if each["required"]}
    return (
        positional[1][: len(positional[0])] == positional[0]
        and all(each["name"] in by_name for each in old)
        and all(each["name"] in was_required for each in new if each["required"])
    )


def in_openapi(old, new):
    old, new = _resolved(old["paths"], old), _resolved(new["paths"], new)
    for path, methods in old.items():
        for method, operation in methods.items():
            where = f"{method.upper()} {path}"
            if method in new.get(path, {}):
                yield from _in_operation(operation, new[path][method], where)
            else:
                yield f"{where} has gone"


def _resolved(node, document):
    if isinstance(node, list):
        return [_resolved(each, document) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _resolved(document["components"]["schemas"][node["$ref"].rpartition("/")[2]], document)
    node = {name: _resolved(value, document) for name, value in node.items()}
    if len(node.get("allOf", ())) == 1:  # How a reference gets a description of its own.
        return node.pop("allOf")[0] | node
    return node


def _in_operation(old, new, where):
    yield from _in_schema(_parameters(old), _parameters(new), f"{where} parameters", is_sent=True)
    for media, content in old.get("requestBody", {}).get("content", {}).items():
        now = new.get("requestBody", {}).get("content", {}).get(media, {})
        yield from _in_schema(content["schema"], now.get("schema"), f"{where} body", is_sent=True)
    if new.get("requestBody", {}).get("required") and not old.get("requestBody", {}).get("required"):
        yield f"{where} now needs a body"
    for status, response in old["responses"].items():
        if status not in new["responses"]:
            yield f"{where} no longer answers {status}"
            continue
        for media, content in response.get("content", {}).items():
            now = new["responses"][status].get("content", {}).get(media, {})
            yield from _in_schema(content["schema"], now.get("schema"), f"{where} {status}", is_sent=False)


def _parameters(operation):
    listed = operation.get("parameters", [])
    return {
        "properties": {each["name"]: each["schema"] for each in listed},
        "required": [each["name"] for each in listed if each.get("required")],
    }


def _in_schema(old, new, where, *, is_sent):
    """What a program sends may become more lenient. What it receives may become more certain."""
    if new is None:
        yield f"{where} has gone"
        return
    if old.get("type") != new.get("type"):
        yield f"{where} was of type {old.get('type')} and is of type {new.get('type')}"
    yield from (
        f"{where} has lost {value!r}"
        for value in old.get("enum", [])
        if value not in new.get("enum", [value])
    )
    strict, lenient = (old, new) if is_sent else (new, old)
    if strict.get("nullable") and not lenient.get("nullable"):
        yield f"{where} has changed whether it may be null"
    for name in set(lenient.get("required", [])) - set(strict.get("required", [])):
        yield f"{where}.{name} has changed whether it is required"
    for name, member in old.get("properties", {}).items():
        yield from _in_schema(member, new.get("properties", {}).get(name), f"{where}.{name}", is_sent=is_sent)
    for part in ("items", "additionalProperties"):
        if isinstance(old.get(part), dict):
            yield from _in_schema(old[part], new.get(part), f"{where}[]", is_sent=is_sent)
