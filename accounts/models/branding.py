from django.db import models

from accounts.models import guards


class Terms(models.Model):
    """One version of the house's terms."""

    version = models.PositiveIntegerField(primary_key=True)
    texts = models.JSONField()
    """Plain text by language code, for one language at least."""
    published_at = models.DateTimeField()
    published_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)

    class Meta:
        verbose_name_plural = "terms"
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Terms, version {self.version}"


class TermsAcceptance(models.Model):
    player = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    terms = models.ForeignKey(Terms, models.PROTECT, related_name="+", db_index=False)
    language = models.CharField(max_length=16)
    """Of the text that the player was offered."""
    accepted_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="terms_accepted_once", fields=["player", "terms"])]
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Acceptance of version {self.terms_id}"


class Brand(models.Model):
    """What an administrator has set. An empty field, or no row at all, leaves the default in force.

    It is apart from `House`, which is read with every bet.
    """

    name = models.CharField(max_length=40, blank=True)
    accent = models.CharField(max_length=7, blank=True)
    contact = models.CharField(max_length=200, blank=True)
    helpline = models.CharField(max_length=200, blank=True)
    logo = models.CharField(max_length=16, blank=True)
    """A digest of the logo's images, which is part of their addresses."""
    terms = models.ForeignKey(Terms, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        verbose_name = verbose_name_plural = "branding"
        constraints = [models.CheckConstraint(name="one_brand", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "Branding"


class LogoImage(models.Model):
    """The logo at one size. It is in the database so that every machine and every backup has it."""

    name = models.CharField(max_length=32, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
