import pytest

from accounts.branding import brand


@pytest.fixture(autouse=True)
def _forget_the_branding(monkeypatch):
    """Or the error pages of later tests would show it."""
    monkeypatch.setattr(brand, "_last_read", None)
