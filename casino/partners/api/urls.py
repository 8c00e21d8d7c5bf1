from django.urls import path

from casino.partners.launches.api import launches

urlpatterns = [
    path("launches/", launches),
]
