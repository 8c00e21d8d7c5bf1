from django.urls import path

from casino.partners.api import events, players, protection, standing, transfers
from casino.partners.launches.api import launches

urlpatterns = [
    path("", standing.standing),
    path("players/<str:external_id>/", players.player),
    path("players/<str:external_id>/limits/", protection.player_limits),
    path("players/<str:external_id>/limits/<slug:name>/confirm/", protection.confirm_limit),
    path("players/<str:external_id>/exclusions/", protection.exclude),
    path("transfers/", transfers.all_transfers),
    path("transfers/<str:id>/", transfers.one_transfer),
    path("launches/", launches),
    path("events/", events.events),
]
