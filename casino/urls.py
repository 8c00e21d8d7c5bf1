from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView

from casino.monitoring import health, metrics
from casino.partners.api.access import PartnerAuthentication
from casino.partners.launches.views import arrive

api: list[URLPattern | URLResolver] = [
    path("", include("baccarat.api.urls")),
    path("", include("accounts.api.urls")),
    path("", include("casino.reports.api")),
    path("", include("casino.risk.api")),
    path("partner/", include("casino.partners.api.urls")),
    path("partner/", include("casino.reports.partner_api")),
    path("schema/", SpectacularAPIView.as_view(authentication_classes=[PartnerAuthentication])),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("", include("baccarat.urls")),
    path("", include("accounts.urls")),
    path("", include("accounts.identity.login.urls")),
    path("launch/<str:secret>/", arrive, name="launch"),
    path("admin/floor/", include("casino.dashboard.urls")),
    path("admin/journal/", include("casino.journal.urls")),
    path("admin/revenue/", include("casino.revenue.urls")),
    path("admin/", admin.site.urls),
    path("healthz", health.ready),
    path("livez", health.alive),
    path("metrics", metrics.scrape),
]

handler400 = "casino.http.errors.bad_request"
handler403 = "casino.http.errors.forbidden"
handler404 = "casino.http.errors.not_found"
handler429 = "casino.http.errors.too_many_attempts"  # allauth looks for it.
handler500 = "casino.http.errors.server_error"
