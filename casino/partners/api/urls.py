from django.urls import path

from casino.partners.api import events
from casino.partners.launches.api import launches

urlpatterns = [
    path("launches/", launches),
    path("events/", events.events),
]
