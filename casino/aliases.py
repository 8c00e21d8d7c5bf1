"""Where this app's released modules are now. Only outside programs use the old paths."""

MOVED: dict[str, list[str]] = {
    "casino.local": [],
    "casino.local.demo": ["casino.ops.local.demo"],
}
