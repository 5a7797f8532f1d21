from django.db import migrations


class Migration(migrations.Migration):
    """Hashes do not compress, so trying to only costs time. Most blocks fit in their row."""

    dependencies = [("rag", "0002_documents")]
    operations = [
        migrations.RunSQL(
            "ALTER TABLE rag_postingblock ALTER COLUMN data SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);"
            "ALTER TABLE rag_segment ALTER COLUMN entries SET STORAGE EXTERNAL",
            migrations.RunSQL.noop,
        )
    ]
