from django.contrib.auth.password_validation import UserAttributeSimilarityValidator
from django.utils.translation import gettext as _


class SimilarityValidator(UserAttributeSimilarityValidator):
    """Django's own message quotes the model field's name, which is English in every language."""

    def get_error_message(self) -> str:
        return _("The password is too similar to your username or email address.")
