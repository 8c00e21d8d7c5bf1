import hashlib
import json
import re
from itertools import product

from django.core.management import call_command
from playwright.sync_api import expect

from baccarat.engine.coup import deal
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Round, Shoe
from baccarat.play import preferences, private
from baccarat.templatetags.cards import face
from tests.baccarat.engine.support import vectors
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.browser.table import assert_fits_every_screen, button, expect_rounds, sit, spot
from tests.support.cast import play
from tests.support.proofs import forgeries, honest

# As on plain http from another machine.
WITHOUT_WEB_CRYPTO = "delete Crypto.prototype.subtle"


def test_a_player_seeds_a_shoe_plays_it_and_verifies_it(visit, cast):
    table = cast.super_six
    page = sit(visit, cast.player, table, PHONE)
    shoe, facts = Shoe.objects.get(), page.locator("#shoe-facts")
    expect(page.locator("#shoe-status")).to_contain_text(shoe.commitment[:8])
    button(page, "Shoe and fairness").click()
    expect(facts).to_contain_text(shoe.commitment)
    page.get_by_label("Your client seed").fill("<b>lucky 八")
    button(page, "Set seed").click()
    expect(facts).to_contain_text("<b>lucky 八")
    assert_accessible(page)
    page.keyboard.press("Escape")

    spot(page, "banker").click()
    button(page, "Deal").click()
    expect_rounds(page, 1)
    shoe.refresh_from_db()
    expect(page.locator("#shoe-status")).to_contain_text(f"burn {face(shoe.burn_card)}")
    expect(facts).to_contain_text(f"{shoe.position} of 416 cards used")
    expect(page.locator("#client-seed")).to_have_attribute("hidden", "")
    assert_fits_every_screen(page)
    page.set_viewport_size(PHONE)
    play(cast.player, table, banker="10")
    button(page, "Leave table").click()
    expect(page).to_have_url("/")

    page.goto(table.get_absolute_url())
    button(page, "Close result").click()
    button(page, "Shoe and fairness").click()
    play(cast.player, table, banker="10")  # In another tab.
    button(page, "Set a random one").click()
    expect(page.locator("#client-seed-answer")).to_contain_text("This shoe has begun")
    expect(page.locator("#client-seed-answer")).to_be_in_viewport()
    page.add_init_script(WITHOUT_WEB_CRYPTO)
    page.get_by_role("link", name="Verify your previous shoe").click()
    verdict = page.locator("#verdict")
    expect(verdict).to_have_text("Verified. Your browser redid the shuffle and checked 2 rounds.")
    expect(page.locator("#checked-rounds .passed")).to_have_count(2)
    for noted, answer in (
        ("0" * 64, "is not"),
        (shoe.commitment[:8], "Only all 64"),
        (shoe.commitment, "It matches"),
    ):
        page.get_by_label("The commitment you noted").fill(noted)
        expect(page.locator("#noted-answer")).to_contain_text(answer)
        expect(verdict).to_contain_text("Not verified." if answer == "is not" else "Verified.")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download proof").click()
    call_command("verify", download.value.path(), commitment=shoe.commitment)

    second = Round.objects.get(shoe=shoe, number=2)
    cards = second.cards.split()
    true, forged = (", ".join(f'"{card}"' for card in hand) for hand in (cards, [*cards, "As"]))
    page.route(
        page.url,
        lambda route: route.fulfill(
            body=route.fetch().text().replace(true, forged), content_type="text/html"
        ),
    )
    page.reload()
    expect(verdict).to_have_text(f"Not verified. 1 round failed, starting with round {second.pk} (coup 2).")
    expect(page.locator("#checked-rounds .failed")).to_contain_text(f"Round {second.pk}Coup 2 · ")
    expect(page.locator("#checked-rounds .failed")).to_contain_text("the shuffle gives " + " ".join(cards))
    page.get_by_role("link", name="All your shoes").click()
    expect(page.locator(".shoe-list tbody tr")).to_have_text(
        [re.compile("Still in play"), re.compile("Ready")]
    )


def test_at_a_reshuffling_table_the_commitment_changes_only_after_the_cards(visit, cast):
    preferences.store(cast.player, {"speed": "turbo"})
    page = sit(visit, cast.player, cast.signature, PHONE, animations="on")
    before, facts = Shoe.objects.get().commitment, page.locator("#shoe-facts")
    # Read in the page at the instant of the change, so that no timing is involved.
    page.evaluate("""() => {
        const note = () => (window.cardsAtChange ??= document.querySelectorAll("#hands .card").length);
        new MutationObserver(note).observe(document.getElementById("shoe-facts"), { childList: true });
    }""")
    expect(facts).to_contain_text(before)
    spot(page, "banker").click()
    page.keyboard.press("d")
    expect_rounds(page, 1)
    after = private.take_seat(cast.player, cast.signature).shoe
    expect(facts).to_contain_text(after.commitment)
    expect(facts.locator("a")).to_have_attribute("href", f"/tables/signature/shoe-before/{after.pk}/")
    assert page.evaluate("cardsAtChange") == len(Round.objects.get().cards.split())


def test_the_browser_checker_agrees_with_the_vectors_and_the_engine(visit, cast):
    page = visit(cast.player, "/shoes/")

    def call(module, name, calls):
        # As JSON text, which crosses to the browser much faster than objects do.
        script = """async ([url, name, calls]) => {
            const run = (await import(url))[name];
            return JSON.stringify(await Promise.all(JSON.parse(calls).map((given) => run(...given))));
        }"""
        return json.loads(page.evaluate(script, [f"/static/js/verify/{module}.js", name, json.dumps(calls)]))

    def blamed(result):
        named = {"Commitment": result["commitment"], "Burn": result["burn"]}
        rounds = [(f"Round {round['number']}", round) for round in result["rounds"]]
        return next(
            (name for name, check in [*named.items(), *rounds, ("Shoe", result["shoe"])] if check["problem"]),
            None,
        )

    cases = vectors("shuffles")
    for preparation in ("", WITHOUT_WEB_CRYPTO):
        page.evaluate(preparation or "0")
        assert page.evaluate("Boolean(crypto.subtle)") == (not preparation)
        orders = call(
            "shoe", "shuffle", [[case["seed"], case["client_seed"], case["decks"]] for case in cases]
        )
        for case, order in zip(cases, orders, strict=True):
            assert (" ".join(order[:12]), " ".join(order[-3:])) == (case["first"], case["last"])

    # Every way that the padding can fall.
    messages = [bytes(range(length)) for length in range(1, 200)]
    digests = call("shoe", "commitmentOf", [[message.hex()] for message in messages])
    assert digests == [hashlib.sha256(message).hexdigest() for message in messages]

    true = [honest(ShoePlan(), bytes([number]) * 32) for number in range(10)] + [
        honest(ShoePlan(reshuffle=True))
    ]
    expected = [*forgeries().values(), *((proof, None) for proof in true)]
    results = call("check", "check", [[proof] for proof, _ in expected])
    assert [blamed(result) for result in results] == [name for _, name in expected]

    values = [rank + "s" for rank in "A23456789K"]
    orders = [
        [player, banker, "Ks", "Ks", third, "2h"] for player, banker, third in product(values, repeat=3)
    ]
    dealt = call("shoe", "deal", [[order, 0] for order in orders])
    assert [tuple(round["cards"]) for round in dealt] == [deal(order).cards for order in orders]
