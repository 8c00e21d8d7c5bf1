from django.contrib import admin
from django.urls import path

from casino.revenue.pages import bets, overview, rates

app_name = "revenue"
_staff = admin.site.admin_view

urlpatterns = [
    path("", _staff(overview.page), name="overview"),
    path("bets/", _staff(bets.page), name="bets"),
    path("tax/", _staff(rates.page), name="tax"),
]
