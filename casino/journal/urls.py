from django.contrib import admin
from django.urls import path

from casino.journal import statement_page, views

app_name = "journal"

urlpatterns = [
    path("codes/", admin.site.admin_view(views.account_codes), name="codes"),
    path("partners/", admin.site.admin_view(statement_page.page), name="statements"),
]
