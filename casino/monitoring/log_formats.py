"""The two forms of a log line. Both print only what `casino.monitoring.logs` has scrubbed.

A general JSON formatter would add each record's extras, where Celery keeps a raw traceback.
"""

import json
import logging
import sys
from datetime import UTC, datetime

from casino.monitoring import request_ids

# `casino web` and the like. uvicorn's workers inherit the arguments.
_COMMAND = "".join(sys.argv[1:2])


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": _COMMAND,
            "pid": record.process,
            "logger": record.name,
            "request_id": request_ids.current.get(),
            "message": record.getMessage(),
            "exception": record.exc_text,
        }
        if record.name == "uvicorn.access" and isinstance(record.args, tuple):
            line |= zip(("client", "method", "path", "http_version", "status"), record.args, strict=False)
        return json.dumps({name: value for name, value in line.items() if value}, default=str)


class Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        request_id = request_ids.current.get()
        source = f"{_COMMAND} [{request_id}]" if request_id else _COMMAND
        return f"{self.formatTime(record, '%H:%M:%S')} {record.levelname} {source}: {record.message}"
