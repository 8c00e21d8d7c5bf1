from django.urls import path

from accounts.views import (
    branding,
    breaks,
    language,
    limits,
    overview,
    own_data,
    statement,
    terms,
    tokens,
    withdrawals,
)

urlpatterns = [
    path("language/", language.choose, name="choose_language"),
    path("language/<slug:code>/catalogue.js", language.catalogue, name="script_catalogue"),
    path("manifest.webmanifest", branding.manifest, name="manifest"),
    path("house/accent-<slug:digits>.css", branding.accent, name="accent"),
    path("house/<slug:digest>/<str:name>", branding.logo, name="logo"),
    path("terms/", terms.page, name="terms"),
    path("terms/<int:version>/", terms.page, name="terms"),
    path("account/tokens/", tokens.page, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path("account/", overview.page, name="account"),
    path("account/data/", own_data.page, name="own_data"),
    path("account/data.json", own_data.download, name="own_data_file"),
    path("account/limits/", limits.page, name="limits"),
    path("account/limits/<slug:name>/", limits.change, name="change_limit"),
    path("account/reality-check/", limits.check_interval, name="check_interval"),
    path("account/break/", breaks.page, name="breaks"),
    path("account/break/confirm/", breaks.confirm, name="confirm_break"),
    path("wallet/", statement.page, name="statement"),
    path("wallet/statement.csv", statement.download, name="statement_csv"),
    path("wallet/withdrawals/", withdrawals.ask, name="withdraw"),
    path("wallet/withdrawals/<int:cash_id>/cancel/", withdrawals.cancel, name="cancel_withdrawal"),
]
