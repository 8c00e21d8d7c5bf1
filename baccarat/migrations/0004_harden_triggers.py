from django.db import migrations

from accounts.migrations._operations import HardenTriggers


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_harden_triggers"), ("baccarat", "0003_recall_former_slugs")]

    operations = [HardenTriggers()]
