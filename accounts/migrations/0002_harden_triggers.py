from django.db import migrations

from accounts.migrations._operations import HardenTriggers


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [HardenTriggers()]
