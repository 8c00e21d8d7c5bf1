"""A crowd of open pages must not keep the casino busy, least of all when it is full."""

from playwright.sync_api import expect

from accounts import cashier
from casino.http.live import players
from tests.browser.table import notices


def test_a_shared_table_asks_only_when_its_stream_says_so(cast, visit, monkeypatch):
    monkeypatch.setattr(players, "EVERY_SECONDS", 0.05)
    table, asked = cast.studio, []
    page = visit(cast.player, "about:blank")
    page.clock.install()
    page.add_init_script("""
        const { addEventListener } = EventSource.prototype;
        EventSource.prototype.addEventListener = function (name, hear) {
            addEventListener.call(this, name, (event) => (hear(event), (window.isTold ||= name === "own")));
        };
    """)
    page.goto(table.get_absolute_url())
    page.wait_for_function("() => window.isTold")
    page.on("request", lambda request: "/pulse/" in request.url and asked.append(request))
    page.clock.run_for(5000)
    cashier.deposit(cast.cashier, cast.player.pk, 50_00, "Cash", "Slip 1")
    expect(notices(page)).to_have_text("A deposit added $50.00 to your balance.")
    expect(page.locator("#balance")).to_have_text("$1,050.00")
    page.clock.run_for(5000)
    page.evaluate("fetch('/livez').then(() => {})")
    assert len(asked) == 1


def test_a_stream_that_is_turned_away_waits_longer_each_time_and_by_chance(cast, visit):
    page = visit(None, "/accounts/login/")
    page.route("**/live/events/*", lambda route: route.fulfill(status=503))
    waits = page.evaluate("""async () => {
        const { openStream } = await import("/static/js/live/stream.js");
        const [waits, later] = [[], setTimeout];
        await new Promise((done) => {
            window.setTimeout = (retry, ms) => (waits.push(ms) < 5 ? later(retry) : done());
            openStream("/live/events/", [{ id: "a", url: "/lobby/events/", names: [] }], () => {});
        });
        window.setTimeout = later;
        return waits;
    }""")
    spreads = [wait / least for wait, least in zip(waits, [1000, 2000, 4000, 4000, 4000], strict=True)]
    assert all(1 <= spread <= 3 for spread in spreads)
    assert len(set(spreads)) == len(spreads)
