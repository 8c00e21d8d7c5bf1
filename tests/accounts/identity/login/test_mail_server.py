"""Mail through a real SMTP server that demands TLS and a login, configured by CASINO_EMAIL_URL."""

import asyncio
import email.policy
import runpy
import ssl
import threading
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult

from casino.settings import accounts as account_settings
from tests.accounts.identity.login.support import is_signed_in, link_in, sign_up

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"]),
    # aiosmtpd warns of its own deprecated attribute, and cannot tell that implicit TLS is TLS.
    pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH while not requiring TLS"),
]

USER, SECRET = "casino@example.com", "p@ss w/rd:+%41#?"


class Inbox:
    def __init__(self):
        self.logins, self.mails = [], []

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(server.transport.get_extra_info("ssl_object") is not None)
        return AuthResult(
            success=(login.login, login.password) == (USER.encode(), SECRET.encode()), handled=False
        )

    async def handle_DATA(self, server, session, envelope):
        body = email.message_from_bytes(envelope.content, policy=email.policy.default).get_content()
        self.mails.append(SimpleNamespace(to=envelope.rcpt_tos, body=body))
        return "250 OK"


@pytest.fixture
def mail_server(scheme, settings, monkeypatch, tmp_path):
    """Call it to start a server on loopback and point the casino at it. It returns the server's inbox."""
    authority, loop = trustme.CA(), asyncio.new_event_loop()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def start(password=SECRET, issuer=authority, name="127.0.0.1"):
        inbox, tls = Inbox(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        issuer.issue_cert(name).configure_cert(tls)
        implicit = scheme == "smtp+ssl"
        options = {"auth_require_tls": False} if implicit else {"tls_context": tls, "require_starttls": True}
        options |= {"hostname": "localhost", "auth_required": True, "authenticator": inbox.authenticate}
        listen = loop.create_server(
            lambda: SMTP(inbox, loop=loop, **options), "127.0.0.1", 0, ssl=tls if implicit else None
        )
        server = loop.run_until_complete(listen)
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        cleanup.callback(lambda: loop.run_until_complete(_close(server)))
        cleanup.callback(thread.join)
        cleanup.callback(loop.call_soon_threadsafe, loop.stop)

        login, port = f"{quote(USER, safe='')}:{quote(password, safe='')}", server.sockets[0].getsockname()[1]
        monkeypatch.setenv("CASINO_EMAIL_URL", f"{scheme}://{login}@127.0.0.1:{port}")
        for setting, value in runpy.run_path(account_settings.__file__).items():
            if setting.startswith("EMAIL_"):
                setattr(settings, setting, value)
        return inbox

    with ExitStack() as cleanup:
        cleanup.callback(loop.close)
        yield start


async def _close(server):
    server.close()
    sessions = asyncio.all_tasks() - {asyncio.current_task()}
    for session in sessions:
        session.cancel()
    await asyncio.gather(*sessions, return_exceptions=True)


def test_a_player_joins_by_a_mail_sent_over_tls_with_a_login(client, mail_server):
    inbox = mail_server()
    sign_up(client)
    [mail] = inbox.mails
    assert (mail.to, inbox.logins) == (["zoe@example.com"], [True])
    client.post(link_in(mail))
    assert is_signed_in(client)


def test_a_wrong_password_is_reported_as_a_mail_not_sent(client, mail_server, caplog):
    inbox = mail_server(password="not this one")
    assert sign_up(client).status_code == 503
    assert "Mail could not be sent: SMTPAuthenticationError" in caplog.messages
    assert not inbox.mails


@pytest.mark.parametrize("fault", ["issuer", "name"])
def test_a_server_with_the_wrong_certificate_is_not_given_the_password(client, mail_server, caplog, fault):
    inbox = mail_server(**{fault: trustme.CA() if fault == "issuer" else "mail.example"})
    assert sign_up(client).status_code == 503
    assert "Mail could not be sent: SSLCertVerificationError" in caplog.messages
    assert not inbox.logins
