from django.urls import path

from baccarat.api import corrections, dealer, history, proofs, rounds, shared, sign_ons, tables, voids

urlpatterns = [
    path("tables/<slug:slug>/play/", tables.play),
    path("tables/", tables.table_list),
    path("tables/<slug:slug>/", tables.table_detail),
    path("tables/<slug:slug>/shoe/", tables.next_shoe),
    path("tables/<slug:slug>/leave/", tables.leave),
    path("rounds/", history.round_list),
    path("rounds/<int:id>/", rounds.round_detail),
    path("rounds/<int:id>/bets/", shared.place),
    path("rounds/<int:id>/take-back/", shared.take_back),
    path("rounds/<int:id>/squeeze/", shared.squeeze),
    path("tables/<slug:slug>/sign-on/", sign_ons.sign_on),
    path("tables/<slug:slug>/sign-off/", sign_ons.sign_off),
    path("tables/<slug:slug>/new-shoe/", dealer.start_shoe),
    path("tables/<slug:slug>/open/", dealer.open_betting),
    path("rounds/<int:id>/close/", dealer.close),
    path("rounds/<int:id>/cards/", dealer.cards),
    path("rounds/<int:id>/cut-card/", dealer.cut_card),
    path("rounds/<int:id>/void/", voids.void),
    path("rounds/<int:id>/correct/", corrections.correct),
    path("shoes/<int:id>/", rounds.shoe_detail),
    path("shoes/<int:id>/proof/", proofs.shoe_proof),
]
