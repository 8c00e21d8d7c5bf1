"""A real SMTP server on loopback."""

from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from casino.ops.local.ports import LOOPBACK, free_port


class Inbox:
    def __init__(self):
        self.delivered, self.messages, self.refusals = [], [], {}
        self.takes_files, self.hangs_up = True, False

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        if self.hangs_up:
            server.transport.close()
            return "421 Closing"
        if message.is_multipart() and not self.takes_files:
            return "552 Too large"
        self.delivered += envelope.rcpt_tos
        self.messages.append(message)
        return "250 OK"


def serving(settings):
    server = Controller(Inbox(), hostname=LOOPBACK, port=free_port(), server_hostname="localhost")
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = LOOPBACK, server.port
    server.start()
    yield server.handler
    server.stop()


def text_of(message):
    return message.get_body().get_content().replace("\r\n", "\n")


def files_of(message):
    return {part.get_filename(): part.get_payload(decode=True) for part in message.iter_attachments()}
