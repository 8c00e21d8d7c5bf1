"""The outbox's problems in words for finance, with the error's name kept for the operator."""

from accounts.models import OutgoingMail

_MEANINGS = {
    ("SMTPRecipientsRefused 5",): "The mail server refused the address",
    (
        "SMTPAuthenticationError",
        "SMTPSenderRefused 5",
    ): "The mail server does not accept the casino as a sender",
    ("SMTPDataError 5",): "The mail server refused the mail",
    ("SMTPRecipientsRefused", "SMTPSenderRefused", "SMTPDataError"): "The mail server asked for a wait",
    ("SMTP", "SSL", "Connection", "TimeoutError", "gaierror"): "The mail server could not be reached",
}


def explain(mail: OutgoingMail) -> str:
    for beginnings, meaning in _MEANINGS.items():
        if mail.problem.startswith(beginnings):
            return f"{meaning} ({mail.problem})"
    return mail.problem
