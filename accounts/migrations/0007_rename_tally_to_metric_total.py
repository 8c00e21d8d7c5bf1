from django.db import migrations


class Migration(migrations.Migration):
    """Only the model is renamed. Its table keeps its name, so old code runs on the new schema."""

    dependencies = [("accounts", "0006_handovers")]

    operations = [
        migrations.AlterModelTable("Tally", "accounts_tally"),
        migrations.RenameModel("Tally", "MetricTotal"),
    ]
