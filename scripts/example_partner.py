"""An example partner: a site with one member, who moves money into the casino and plays there in a frame.

While scripts/run is running, start it with `.venv/bin/python scripts/example_partner.py`.
docs/partners/guide.md explains each step. Only `enrol` and `main` know that the casino is on this machine.
"""

import argparse
import json
import re
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from decimal import Decimal
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from standardwebhooks import Webhook, WebhookVerificationError

from casino.ops import home

Json = dict[str, Any]


class Refused(Exception):
    """Its message is for the member."""


class Casino:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self._headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Repeats the request until the casino decides it. A lost answer says nothing about what happened."""
        data = json.dumps(body).encode() if body else None
        request = Request(f"{self.url}/api/v1/partner/{path}", data, self._headers, method=method)
        while True:
            with suppress(OSError, HTTPException):
                try:
                    with build_opener(ProxyHandler({})).open(request, timeout=10) as answer:
                        return json.load(answer)
                except HTTPError as error:
                    if error.headers["X-Casino-Answer"] and error.code < 500:
                        problem = json.load(error)
                        # Nor does a refused token say what became of an earlier attempt.
                        if error.code not in (401, 408, 429) and problem["code"] not in ("busy", "forbidden"):
                            raise Refused(problem["detail"]) from None
                        print(f"Trying again: {problem['detail']}", file=sys.stderr)
            time.sleep(1)


class Member:
    """What a real partner keeps in its database. Here it is in memory, so each start has a new member."""

    def __init__(self, casino: Casino) -> None:
        self.casino, self.id = casino, f"member-{uuid.uuid4().hex[:8]}"
        self.balance = Decimal(1000)
        self.events: dict[str, Json] = {}
        self._transferring = threading.RLock()
        self._transfers: set[str] = set()
        casino.call("PUT", f"players/{self.id}/", {"date_of_birth": "1980-01-31"})

    def transfer(self, id: str, direction: str, amount: str) -> None:
        """A real partner stores the transfer before sending it, and sends it again after a crash of its own."""
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", amount):
            raise Refused("Enter an amount, such as 100.00.")
        with self._transferring:
            if id in self._transfers:
                return
            if direction == "in" and Decimal(amount) > self.balance:
                raise Refused("You do not have that much here.")
            transfer = {"id": id, "player": self.id, "direction": direction, "amount": amount}
            self.record(self.casino.call("POST", "transfers/", transfer))

    def record(self, transfer: Json) -> None:
        """Once, from its answer or its event. An attempt that timed out can succeed after its repeat was refused."""
        with self._transferring:
            if transfer["id"] not in self._transfers:
                self._transfers.add(transfer["id"])
                self.balance += Decimal(transfer["amount"]) * (1 if transfer["direction"] == "out" else -1)

    def launch(self, lobby_url: str) -> str:
        launch = {"player": self.id, "table": "signature", "language": "en", "lobby_url": lobby_url}
        return self.casino.call("POST", "launches/", launch)["url"]

    def hear(self, event: Json, by: str) -> None:
        """An event may come both ways, and more than once by webhook. Its id tells."""
        if event["data"].get("player") == self.id:
            self.events.setdefault(event["id"], event)[by] = True
            if event["type"] == "transfer.completed":
                self.record(event["data"])

    def follow_feed(self) -> None:
        query = ""
        while True:
            page = self.casino.call("GET", f"events/?{query}")
            for event in page["results"]:
                self.hear(event, by="feed")
            query = urlencode({"after": page["cursor"]})
            if not page["results"]:
                time.sleep(1)

    def state(self) -> Json:
        there = self.casino.call("GET", f"players/{self.id}/")["balance"]
        return {"here": f"{self.balance:.2f}", "there": there, "events": list(self.events.values())[-20:]}


class Site(ThreadingHTTPServer):
    member: Member
    webhook: Webhook

    @property
    def origin(self) -> str:
        """To a browser, localhost is another site than the casino's 127.0.0.1."""
        return f"http://localhost:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        if self.path == "/":
            self.answer(200, PAGE, "text/html; charset=utf-8")
        else:
            self.answer(404)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        try:
            if self.path == "/webhooks":
                # The signature is over the bytes as they came, so verify before parsing.
                self.server.member.hear(self.server.webhook.verify(body, dict(self.headers)), by="webhook")
                self.answer(200)
            elif self.headers["Origin"] == self.server.origin:  # A real partner checks its login too.
                self.answer(200, json.dumps(self.act(json.loads(body))))
            else:
                self.answer(403, json.dumps({"error": f"Open this site at {self.server.origin}/."}))
        except (Refused, WebhookVerificationError, ValueError, KeyError) as error:
            self.answer(400, json.dumps({"error": str(error)}))

    def act(self, form: Json) -> Json:
        member = self.server.member
        if self.path == "/launch":
            return {"url": member.launch(f"{self.server.origin}/")}
        if self.path == "/transfer":
            member.transfer(form["id"], form["direction"], form["amount"])
        return member.state()

    def answer(self, status: int, text: str = "{}", kind: str = "application/json") -> None:
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_: object) -> None:
        """The page asks every two seconds, which would fill the terminal."""


PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Example partner</title>
<link rel="icon" href="data:,">
<style>
  body { font: 16px system-ui; max-width: 80rem; margin: auto; padding: 0 .75rem 1rem; }
  header, form { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem 1rem; margin: .5rem 0; }
  h1 { font-size: 1.25rem; margin: 0 auto 0 0; }
  input, button { font: inherit; padding: .5rem; }
  iframe { width: calc(100% + 1.5rem); margin: 0 -.75rem; height: max(640px, 100vh - 8rem); border: 0; }
  li { overflow-wrap: anywhere; }
  #error { color: #b00020; }
</style>
<header>
  <h1>Example partner</h1>
  <span>Here: <b id="here"></b></span> <span>In the casino: <b id="there"></b></span>
</header>
<form>
  <label>Amount <input name="amount" value="100.00" size="8" inputmode="decimal" required></label>
  <button value="in">Transfer in</button> <button value="out">Transfer out</button>
  <button type="button" id="play">Play</button> <span id="error" role="alert"></span>
</form>
<iframe title="Baccarat" allow="autoplay; fullscreen" hidden></iframe>
<h2>Events</h2>
<p>They come by the feed, and also by webhook if the casino's CASINO_WEBHOOK_NETWORKS admits 127.0.0.1.</p>
<ol id="events"></ol>
<script type="module">
  const $ = (selector) => document.querySelector(selector);
  const frame = $("iframe"), form = $("form");
  const complain = (error) => ($("#error").textContent = error.message);

  async function post(path, body = {}) {
    const answer = await (await fetch(path, { method: "POST", body: JSON.stringify(body) })).json();
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  function show({ here, there, events }, afterTransfer = false) {
    $("#here").textContent = here;
    // The casino knows a result before the cards show it, so an open game is left to tell its own balance.
    if (frame.hidden || afterTransfer) $("#there").textContent = there;
    $("#events").replaceChildren(...events.map((event) => {
      const by = ["feed", "webhook"].filter((way) => event[way]).join(" and ");
      const textContent = `${event.type}, by ${by}: ${JSON.stringify(event.data)}`;
      return Object.assign(document.createElement("li"), { textContent });
    }));
  }

  // The id changes only after a transfer is made, so a double click moves the money once.
  let id = crypto.randomUUID();
  form.onsubmit = (event) => {
    event.preventDefault();
    $("#error").textContent = "";
    post("/transfer", { id, direction: event.submitter.value, amount: form.amount.value })
      .then((state) => { id = crypto.randomUUID(); show(state, true); }, complain);
  };

  $("#play").onclick = () =>
    post("/launch").then(({ url }) => Object.assign(frame, { src: url, hidden: false }), complain);

  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== new URL(frame.src).origin) return;
    if (data.type === "casino.balance") $("#there").textContent = data.balance;
    if (data.type === "casino.left") Object.assign(frame, { src: "about:blank", hidden: true });
  });

  for (;;) {
    await post("/state").then(show, complain);
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
</script>
"""


def enrol(site: Site) -> Json:
    """What the casino's administrator does once for a real partner."""
    webhook = f"http://127.0.0.1:{site.server_port}/webhooks"
    command = ["partner", "Example", "--origin", site.origin, "--webhook", webhook]
    done = subprocess.run([sys.executable, "-m", "casino", *command], stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit("The casino did not add the example as a partner.")
    return json.loads(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--port", type=int, default=8001, help="default: %(default)s")
    port = parser.parse_args().port
    if not (casino_url := home.stored(home.SITE_URL_FILE)):
        sys.exit("The casino is not running. Start scripts/run first, and leave it running.")
    try:
        site = Site(("127.0.0.1", port), Handler)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen on port {port}: {error}. Choose another with --port.")
    with site, suppress(KeyboardInterrupt):
        keys = enrol(site)
        site.webhook = Webhook(keys["webhook_secret"])
        site.member = Member(Casino(casino_url, keys["token"]))
        threading.Thread(target=site.member.follow_feed, daemon=True).start()
        print(
            f"The example partner is open at {site.origin}/\n"
            "It reads events from the feed. By default the casino sends no webhook to this machine. To see those\n"
            "too, start the casino with: CASINO_WEBHOOK_NETWORKS=127.0.0.1/32 scripts/run\n"
            "Ctrl-C stops it.",
            flush=True,
        )
        site.serve_forever()


if __name__ == "__main__":
    main()
