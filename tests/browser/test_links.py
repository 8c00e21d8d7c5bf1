"""Pages on a bad link: behind a proxy that answers for itself, in silence, and short of connections."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from baccarat.models import Round
from baccarat.play import dealer
from baccarat.tables import stopping
from baccarat.terms import Terms
from casino.ops.local.ports import LOOPBACK, free_port
from tests.browser.conftest import LAN_HOST
from tests.browser.table import button, expect_rounds, spot
from tests.support import floor
from tests.support.nginx import nginx
from tests.support.relay import relay
from tests.support.stack import wait_until


def open_beside(page, url):
    other = page.context.new_page()
    other.goto(url)
    return other


def test_a_proxys_own_answers_do_not_end_the_retries_of_a_deal(cast, site, visit):
    port = free_port()

    def config(deal):
        return f"""server {{
            listen {LOOPBACK}:{port};
            proxy_set_header Host $http_host;
            location / {{ proxy_pass {site}; }}
            location = /casino {{ internal; proxy_pass {site}$request_uri; }}
            location = /gone {{ return 404; }}
            location ~ /play/$ {{ {deal} }}
        }}"""

    def next_two_tries_get(status):
        for _ in range(2):
            page.wait_for_event("response", lambda got: got.request.method == "POST" and got.status == status)
            page.clock.fast_forward(3000)

    # The first Deal reaches the casino, and nginx puts its own 404 in place of the answer.
    with nginx(config(f"mirror /casino; proxy_pass http://{LOOPBACK}:{port}/gone$is_args;")) as proxy:
        page = visit(cast.player, "about:blank")
        page.clock.install()
        page.goto(f"http://{LOOPBACK}:{port}{cast.signature.get_absolute_url()}")
        spot(page, "banker").click()
        button(page, "Deal").click()
        wait_until(Round.objects.exists)
        next_two_tries_get(404)
        for deal, status in [('return 200 "<h1>Back soon</h1>";', 200), ("return 403;", 403)]:
            proxy.reload(config(deal))
            next_two_tries_get(status)
        expect(page.locator("#banner")).to_contain_text("No connection")
        expect(button(page, "Deal")).to_be_disabled()

        proxy.reload(config(f"proxy_pass {site};"))
        page.clock.fast_forward(3000)
        expect_rounds(page, 1)
        expect(page.locator("#banner")).to_be_hidden()
    assert Round.objects.count() == 1


def test_the_casinos_own_refusals_do_end_them(cast, visit, settings):
    page = visit(cast.player, "/")
    codes = page.evaluate(
        """async (requests) => {
            const { send } = await import("/static/js/transport.js");
            const retried = new Promise((resolve) => {
                document.addEventListener("connection", ({ detail }) => detail || resolve("retried"));
            });
            const codes = requests.map((request) => send(...request).catch(({ code }) => code));
            return Promise.race([retried, Promise.all(codes)]);
        }""",
        [
            ["GET", "/nowhere/"],
            ["GET", "/tables/studio/console/state/"],
            ["POST", "/preferences/", {"padding": "a" * settings.DATA_UPLOAD_MAX_MEMORY_SIZE}],
        ],
    )
    assert codes == ["not_found", "forbidden", "too_large"]


def test_every_live_page_reports_a_silent_link_within_25_seconds_and_recovers(cast, site, visit):
    table = cast.studio
    with relay(site) as link:
        lobby = visit(cast.dealer, "about:blank")
        lobby.clock.install()
        lobby.goto(link.url)
        board, seat, console = (
            open_beside(lobby, f"{link.url}/tables/studio/{tail}") for tail in ("scoreboard/", "", "console/")
        )
        warnings = [
            lobby.get_by_text("Connection lost"),
            board.get_by_text("Connection lost"),
            seat.locator("#banner", has_text="No connection"),
            console.locator("#prompt", has_text="No connection"),
        ]
        round = dealer.close_betting(cast.dealer, floor.in_play(table).pk)
        expect(lobby.locator(".table-card-now")).to_contain_text("Dealing")
        expect(board.locator("#phase")).to_have_text("No more bets")
        expect(seat.locator("#felt")).to_contain_class("no-bets")
        expect(console.locator("#prompt")).to_have_text("Player draws next")
        assert [warning.is_visible() for warning in warnings] == [False] * 4

        link.is_silent = True
        dealer.enter_card(cast.dealer, round.pk, 0, "Ks")
        lobby.clock.fast_forward(24_000)
        assert [warning.is_visible() for warning in warnings] == [True] * 4

        link.is_silent = False
        lobby.clock.fast_forward(10_000)
        for page in (board, seat, console):
            expect(page.locator('#hands [data-card="Ks"]')).to_be_visible()
        for warning in warnings:
            expect(warning).to_be_hidden()


def test_eight_live_pages_work_on_plain_http_and_outlive_the_one_that_carries_them(
    cast, site, visit, settings
):
    settings.ALLOWED_HOSTS = [LAN_HOST]
    lan = f"http://{LAN_HOST}:{urlsplit(site).port}"
    tables = [cast.new_table(f"t{n}", Terms.preset("commission"), mode="shared") for n in range(7)]
    lobby = visit(None, "about:blank")
    lobby.context.add_init_script("delete window.SharedWorker")
    lobby.goto(lan)
    assert not lobby.evaluate("isSecureContext")
    boards = [open_beside(lobby, f"{lan}/tables/{table.slug}/scoreboard/") for table in tables]

    floor.step(tables[6])
    expect(boards[6].locator("#phase")).to_have_text("No more bets")
    expect(lobby.locator(".table-card-now", has_text="Dealing")).to_have_count(1)
    for board in boards[:6]:
        expect(board.locator("#phase")).to_have_text("Place your bets")

    lobby.close()
    stopping.stop_all(cast.manager, "A fire drill")
    for board in boards[:6]:
        expect(board.locator("#phase")).to_have_text("All gaming is stopped for now.")
        expect(board.locator("#offline")).to_be_hidden()


def test_a_page_takes_over_from_one_that_stops_without_a_word(cast, visit):
    table, path = cast.main_floor, "/tables/main-floor/scoreboard/"
    first = visit(None, "about:blank")
    first.clock.install()
    first.goto(path)
    second = open_beside(first, path)
    floor.step(table)
    expect(second.locator("#phase")).to_have_text("No more bets")

    first.evaluate("() => { BroadcastChannel.prototype.postMessage = () => {} }")
    first.clock.run_for(9000)
    floor.step(table)
    expect(second.locator(".card[data-card]")).to_have_count(1)


def test_a_lapsed_login_signs_its_console_out_and_spares_the_scoreboard_beside_it(cast, visit):
    table = cast.studio
    console = visit(cast.dealer, "/tables/studio/console/")
    console.context.clear_cookies(name="sessionid")
    board = open_beside(console, "/tables/studio/scoreboard/")
    console.wait_for_url("**/accounts/login/?next=/tables/studio/console/")
    dealer.close_betting(cast.dealer, floor.in_play(table).pk)
    expect(board.locator("#phase")).to_have_text("No more bets")
