from django.urls import path

from accounts.api import approvals, breaks, deposits, limits, reality_check, statement, wallet, withdrawals

urlpatterns = [
    path("wallet/", wallet.wallet),
    path("statement/", statement.own_statement),
    path("withdrawals/", withdrawals.own_withdrawals),
    path("withdrawals/<int:id>/cancel/", withdrawals.cancel),
    path("players/<str:username>/deposits/", deposits.take),
    path("reality-check/", reality_check.reality_check),
    path("reality-check/acknowledge/", reality_check.acknowledge),
    path("limits/", limits.own_limits),
    path("limits/<slug:name>/confirm/", limits.confirm),
    path("limits/<slug:name>/cancel/", limits.cancel),
    path("exclusions/", breaks.own_break),
    path("approvals/", approvals.waiting),
    path("approvals/<int:id>/approve/", approvals.approve),
    path("approvals/<int:id>/decline/", approvals.decline),
]
