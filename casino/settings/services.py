"""PostgreSQL and the Celery broker."""

from typing import Any

from psycopg.conninfo import make_conninfo

from casino.ops import home
from casino.ops.database import url
from casino.ops.database.connection import Connection
from casino.settings.environment import env

_DJANGO_NAMES = {"NAME": "dbname", "USER": "user", "PASSWORD": "password", "HOST": "host", "PORT": "port"}

CASINO_PREPARED_STATEMENTS = env.bool("CASINO_PREPARED_STATEMENTS", True)


def _database(address: str, setting: str) -> dict[str, Any]:
    options = url.parameters(address, setting)
    # Behind a pooler, these become the role's defaults, so every kind of process must ask for the same.
    options["options"] += " -c lock_timeout=3s"
    # Lets accounts.core.sql.prepared prepare its statements. Django's own cursors never do.
    options["prepare_threshold"] = 5 if CASINO_PREPARED_STATEMENTS else None
    named = {name: options.pop(parameter, "") for name, parameter in _DJANGO_NAMES.items()}
    return {"ENGINE": "casino.ops.database", **named, "OPTIONS": options}


DATABASE_URL = env.str("DATABASE_URL", "") or home.stored(home.DATABASE_URL_FILE)
# The second choice lets commands that need no database start; it names a socket folder that holds no server.
_address = DATABASE_URL or "postgresql:////nonexistent/casino"
DATABASES: dict[str, Any] = {"default": _database(_address, "DATABASE_URL")}

# These two are not in DATABASES, since no model is routed to them. See accounts.core.sql.databases.
DATABASE_DIRECT_URL = env.str("DATABASE_DIRECT_URL", "")
DATABASE_DIRECT = _database(DATABASE_DIRECT_URL, "DATABASE_DIRECT_URL") if DATABASE_DIRECT_URL else None
_replica = env.str("DATABASE_REPLICA_URL", "")
DATABASE_REPLICA = _database(_replica, "DATABASE_REPLICA_URL") if _replica else None

CASINO_WEB_WORKERS = env.int("CASINO_WEB_WORKERS", 0)
CASINO_WEB_THREADS = env.int("CASINO_WEB_THREADS", 4)
CASINO_BET_THREADS = env.int("CASINO_BET_THREADS", 2)
# Those of casino.http.lanes.routes: the two lanes of bets, the shared one's reporter, and ten in other lanes.
# Two more render live events, and one publishes the metrics.
_threads = CASINO_WEB_THREADS + 3 * max(CASINO_BET_THREADS // 2, 1) + 13
# A short reconnect_timeout stops the pool from backing off for minutes after an outage.
DATABASES["default"]["OPTIONS"]["pool"] = {
    "connection_class": Connection,
    "min_size": 1,
    "max_size": _threads,
    "max_idle": 60,
    "timeout": 3,
    "reconnect_timeout": 2,
}

_own_broker = env.str("CELERY_BROKER_URL", "")
# By default jobs queue in the casino's database. The host in this URL is only a label: conn_string decides.
CELERY_BROKER_URL = _own_broker or "pgmq://database"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"visibility_timeout": 60}
if CELERY_BROKER_URL.startswith("pgmq:"):
    _queue = _own_broker.replace("pgmq", "postgresql", 1) or _address
    CELERY_BROKER_TRANSPORT_OPTIONS |= {
        "conn_string": make_conninfo(**url.parameters(_queue, "CELERY_BROKER_URL")),
        "wait_time_seconds": 0,
        "polling_interval": 0.1,
        "pool_timeout": 3,
    }
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_IMPORTS = ["casino.books.tasks"]
CELERY_BEAT_SCHEDULE = {
    "close-days": {"task": "casino.books.tasks.close_days", "schedule": 30},
    "reconcile-waiting": {"task": "casino.books.tasks.reconcile_waiting", "schedule": 10},
    "deliver-reports": {"task": "casino.delivery.tasks.deliver_reports", "schedule": 10},
    "send-mail": {"task": "accounts.tasks.send_mail", "schedule": 5},
    "sweep-expired": {"task": "accounts.tasks.sweep_expired", "schedule": 600},
    "apply-imports": {"task": "accounts.tasks.apply_imports", "schedule": 5},
    "end-idle-sessions": {"task": "baccarat.tasks.end_idle_sessions", "schedule": 60},
    "summarise": {"task": "baccarat.tasks.summarise", "schedule": 10},
    "keep-revenue": {"task": "casino.revenue.tasks.keep_revenue", "schedule": 10},
    "raise-alerts": {"task": "casino.risk.tasks.raise_alerts", "schedule": 10},
    "forget-old-webhooks": {"task": "casino.partners.tasks.forget_old_webhooks", "schedule": 3600},
    "requeue-stale-reports": {"task": "casino.reports.tasks.requeue_stale", "schedule": 5},
}
