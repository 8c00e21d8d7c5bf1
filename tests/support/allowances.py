import pytest

from accounts.core.rates import buckets
from accounts.core.refusals import Refusal


def use_up(who, allowance, *, but=0):
    """Spend an allowance of a user or an address, as if it had all just been done."""
    assert all(buckets.admit_all([buckets.of(getattr(who, "pk", who), allowance)] * (allowance.size - but)))


def refused(call, *args, **kwargs):
    with pytest.raises(Refusal) as raised:
        call(*args, **kwargs)
    return raised.value.code
