from django.contrib import admin
from django.urls import path

from casino.dashboard import shifts, switches, views

app_name = "dashboard"
_staff = admin.site.admin_view

urlpatterns = [
    path("refresh/", _staff(views.refresh), name="refresh"),
    path("shoes/", _staff(views.shoe_watch), name="shoes"),
    path("shifts/", _staff(shifts.page), name="shifts"),
    path("stop/", _staff(switches.stop_all), name="stop_all"),
    path("resume/", _staff(switches.resume_all), name="resume_all"),
    path("tables/<int:pk>/stop/", _staff(switches.stop_table), name="stop_table"),
    path("tables/<int:pk>/resume/", _staff(switches.resume_table), name="resume_table"),
]
