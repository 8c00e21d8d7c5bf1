"""A partner's player, made, funded and signed in over HTTP."""

import httpx


def launched(url, login, player, funds):
    """The headers that the player's browser would send. `login` is the partner's headers."""
    with httpx.Client(base_url=url, timeout=240, trust_env=False, verify=False) as web:

        def call(method, path, body):
            return web.request(method, f"/api/v1/partner/{path}", json=body, headers=login).raise_for_status()

        call("PUT", f"players/{player}/", {"date_of_birth": "1980-01-31"})
        opening = {"id": f"opening-{player}", "player": player, "direction": "in", "amount": funds}
        call("POST", "transfers/", opening)
        address = httpx.URL(call("POST", "launches/", {"player": player}).json()["url"])
        web.get(address.raw_path.decode())
        cookies = {cookie.name: cookie.value for cookie in web.cookies.jar}
    csrf = cookies["launch_csrf"]
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()), "X-CSRFToken": csrf}
