from django.contrib import admin
from django.urls import path

from casino.journal import views

app_name = "journal"

urlpatterns = [path("codes/", admin.site.admin_view(views.account_codes), name="codes")]
