"""The text that allauth and Django put on our pages and in our mail is Chinese throughout.

Mend a hole in accounts/identity/login/library_text.py.
"""

import re
from pathlib import Path

import allauth
import pytest
from allauth.account import forms as account_forms
from django import forms
from django.contrib.auth import password_validation
from django.core.exceptions import ValidationError
from django.core.validators import EmailValidator, MaxLengthValidator
from django.utils import translation

from accounts.identity.login import adapters, codes
from accounts.identity.login import forms as own_forms
from accounts.models import User
from casino.ops.translations import sources
from tests.languages.unmarked import ROOT

TEMPLATES = Path(allauth.__file__).parent / "templates"
UNUSED = re.compile(r"webauthn|phone|passkey|trust|_code[._]|account/email\.html")
UNUSED_TEXT = re.compile(r"passkey|email verification code")
ENGLISH = re.compile(r"\b[A-Za-z][a-z]{2,}\b", re.ASCII)
NOT_READ = re.compile(r"%\(\w+\)[sd]|\{\w+\}|<[^>]*>")

pytestmark = pytest.mark.parametrize("code", ["zh-hans", "zh-hant"])


def holes(texts, code):
    """Simplified characters are missing from Big5, and Traditional ones from GB 2312."""
    own_script = "gb2312" if code == "zh-hans" else "big5"

    def is_hole(text):
        characters = "".join(re.findall(r"[\u4e00-\u9fff]", text))
        return ENGLISH.search(NOT_READ.sub("", text)) or b"?" in characters.encode(own_script, "replace")

    with translation.override(code):
        found = [str(text) for text in texts()]
    assert len(found) > 30
    return [text for text in found if is_hole(text)]


def test_allauths_pages_and_mail(code):
    def texts():
        for file in [*TEMPLATES.glob("account/**/*.*"), *TEMPLATES.glob("mfa/**/*.*")]:
            name = file.relative_to(TEMPLATES).as_posix()
            if not (UNUSED.search(name) or (ROOT / "templates" / name).exists()):
                for text, _, plural in sources._in_template(file.read_text()):
                    if not UNUSED_TEXT.search(text):
                        yield translation.ngettext(text, plural, 2) if plural else translation.gettext(text)

    assert holes(texts, code) == []


def test_the_forms_and_their_errors(code, db):
    def texts():
        for form in [
            *(own_forms.LoginForm(), own_forms.SignupForm(), own_forms.ResetPasswordForm()),
            *(
                own_forms.ChangeEmailForm(),
                account_forms.ChangePasswordForm(),
                account_forms.ResetPasswordKeyForm(),
            ),
            codes.AuthenticateForm(user=None),
        ]:
            for field in form:
                yield from (field.label, field.help_text, field.field.widget.attrs.get("placeholder", ""))
                yield from field.field.error_messages.values()
        yield from adapters.AccountAdapter.error_messages.values()
        yield from adapters.TwoFactorAdapter.error_messages.values()
        yield from (EmailValidator.message, forms.ChoiceField.default_error_messages["invalid_choice"])
        yield MaxLengthValidator.message % {"limit_value": 2, "show_value": 3}
        with pytest.raises(ValidationError) as caught:
            password_validation.validate_password("123456", User(username="123456"))
        yield from caught.value.messages

    assert holes(texts, code) == []


def test_a_hole_is_noticed(code):
    other_script = "登錄" if code == "zh-hans" else "登录"
    texts = ["Sign in", "您的Email地址", other_script, *["<b>%(name)s</b>，您好"] * 30]
    assert holes(lambda: texts, code) == texts[:3]
