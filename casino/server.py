"""The ASGI application. Django runs as WSGI on a few threads, which is faster than its own ASGI handler."""

import gc
import sys

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from casino.http.answer_mark import WithAnswerMark
from casino.monitoring.request_ids import WithRequestIds
from casino.ops.database import watchdog
from casino.ops.production import require_safe_settings

require_safe_settings()
watchdog.enable()
_django = get_wsgi_application()

# These import models, so Django must be set up first.
from casino.http.bodies import WithWholeBodies  # noqa: E402
from casino.http.lanes.app import InLanes  # noqa: E402
from casino.http.live.app import WithLiveEvents  # noqa: E402
from casino.monitoring.health import WithLiveness  # noqa: E402

_site = WithLiveEvents(WithWholeBodies(InLanes(_django)))
application = WithAnswerMark(WithRequestIds(WithLiveness(_site)))

# Imports every view now, so that no visitor waits for it and a broken one stops the start.
_ = get_resolver().reverse_dict

# Full collections would walk all that was just imported, and stall every request meanwhile.
gc.freeze()
# Thousands of streams hold many objects, and the default would search them far too often.
gc.set_threshold(20_000)

# The event loop waits this long for a busy thread at every socket that it reads. With Python's usual 5 ms, the bets
# of a rush would be stamped as arriving a good part of a second late.
sys.setswitchinterval(0.0005)
