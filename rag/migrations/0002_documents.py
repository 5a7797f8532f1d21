import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
import pgvector.django.halfvec
import rag.models.project
import rag.models.version
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('rag', '0001_vector_extension'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='GraphState',
            fields=[
                ('project_id', models.UUIDField(primary_key=True, serialize=False)),
                ('embedding_model', models.CharField(blank=True, help_text='Empty asks for a fresh start.', max_length=300)),
                ('writes', models.PositiveBigIntegerField(default=0, help_text='The graph counts too; a difference is a loss.')),
                ('content_version', models.PositiveBigIntegerField(help_text="The project's, when last reconciled.", null=True)),
                ('changed_at', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=200, unique=True)),
                ('description', models.TextField(blank=True)),
                ('embedding_model', models.CharField(default=rag.models.project.default_embedding_model, max_length=300)),
                ('next_embedding_model', models.CharField(blank=True, help_text='Takes over when every chunk has been embedded with it.', max_length=300)),
                ('graph_mode', models.CharField(choices=[('structure', 'Structure'), ('extract', 'Extract'), ('off', 'Off')], default=rag.models.project.default_graph_mode, max_length=20)),
                ('allow_hosted_models', models.BooleanField(default=True, help_text='When off, no text of this project is sent to a model on another machine.')),
                ('token_cap', models.PositiveBigIntegerField(blank=True, help_text='The most tokens that this project may spend in all. Empty for no cap.', null=True)),
                ('content_version', models.PositiveBigIntegerField(default=0, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('number', models.PositiveIntegerField()),
                ('file', models.FileField(max_length=200, upload_to=rag.models.version.original_path)),
                ('filename', models.CharField(max_length=255)),
                ('size', models.PositiveBigIntegerField()),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
                ('reader_revision', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('read_at', models.DateTimeField(blank=True, null=True)),
                ('format', models.CharField(blank=True, max_length=20)),
                ('title', models.TextField(blank=True)),
                ('language', models.CharField(blank=True, max_length=10)),
                ('page_starts', django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), blank=True, default=list, size=None)),
                ('unreadable_pages', django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), blank=True, default=list, size=None)),
                ('warnings', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), blank=True, default=list, size=None)),
            ],
            options={
                'ordering': ['entity_id', 'number'],
            },
        ),
        migrations.CreateModel(
            name='LinkState',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='rag.project')),
                ('books', models.JSONField(default=dict)),
                ('stamp', models.CharField(blank=True, help_text='Changes whenever `books` does.', max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name='Entity',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=255)),
                ('kind', models.CharField(choices=[('manual', 'Manual'), ('regulation', 'Regulation'), ('guidance', 'Guidance'), ('checklist', 'Checklist'), ('litigation', 'Litigation'), ('evidence', 'Evidence'), ('other', 'Other')], default='other', max_length=20)),
                ('aliases', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=255), blank=True, default=list, help_text='Other names by which it is cited.', size=None)),
                ('description', models.TextField(blank=True)),
                ('reference_time', models.DateTimeField(default=django.utils.timezone.now, help_text='When what it says became true.')),
                ('status', models.CharField(choices=[('pending', 'Pending'), ('processing', 'Processing'), ('ready', 'Ready'), ('failed', 'Failed'), ('archived', 'Archived')], default='pending', editable=False, max_length=20)),
                ('stage', models.CharField(blank=True, editable=False, help_text='The handler at work.', max_length=100)),
                ('error', models.TextField(blank=True, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entities', to='rag.project')),
            ],
            options={
                'verbose_name_plural': 'entities',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='ApiKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('role', models.CharField(choices=[('viewer', 'Viewer'), ('editor', 'Editor'), ('reviewer', 'Reviewer'), ('owner', 'Owner')], default='editor', max_length=20)),
                ('hint', models.CharField(editable=False, help_text='How the key begins.', max_length=12)),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('revoked_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='api_keys', to='rag.project')),
            ],
            options={
                'verbose_name': 'API key',
            },
        ),
        migrations.CreateModel(
            name='ReferenceCorrection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('section_label', models.TextField(blank=True)),
                ('text', models.TextField()),
                ('target_label', models.TextField()),
                ('made_at', models.DateTimeField(auto_now=True)),
                ('entity', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reference_corrections', to='rag.entity')),
                ('made_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('target_entity', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='rag.entity')),
            ],
        ),
        migrations.CreateModel(
            name='Section',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('order', models.PositiveIntegerField()),
                ('depth', models.PositiveSmallIntegerField()),
                ('kind', models.CharField(choices=[('container', 'Container'), ('heading', 'Heading'), ('item', 'Item'), ('row', 'Row'), ('text', 'Text'), ('contents', 'Contents'), ('history', 'History')], max_length=20)),
                ('label', models.TextField(blank=True, help_text='As people cite it. Empty if it has no number.')),
                ('key', models.TextField(blank=True, help_text='The label in the form by which labels are matched.')),
                ('nearest_label', models.TextField(blank=True, help_text='Its own label, or that of the closest ancestor with one.')),
                ('title', models.TextField(blank=True)),
                ('weight', models.CharField(choices=[('rule', 'Rule'), ('acceptable_means', 'Acceptable means'), ('guidance', 'Guidance')], max_length=20)),
                ('attached_to', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), blank=True, default=list, size=None)),
                ('start', models.PositiveIntegerField()),
                ('body_start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('subtree_end', models.PositiveIntegerField()),
                ('page', models.PositiveIntegerField(blank=True, null=True)),
                ('anchor', models.CharField(help_text='Finds the same section in another version.', max_length=32)),
                ('parent', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='children', to='rag.section')),
            ],
            options={
                'ordering': ['order'],
            },
        ),
        migrations.CreateModel(
            name='Segment',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('revision', models.PositiveSmallIntegerField(help_text='Of the code that wrote it.')),
                ('parts', models.JSONField(help_text='[entity id, language, size, version id] for each run of chunks, in order.')),
                ('withdrawn', models.JSONField(default=list, help_text='The entities whose chunks here no longer count.')),
                ('entries', models.BinaryField(help_text='A packed record for each chunk.')),
                ('block_count', models.PositiveIntegerField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='segments', to='rag.project')),
            ],
        ),
        migrations.CreateModel(
            name='TokenUsage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(max_length=50)),
                ('model', models.CharField(max_length=300)),
                ('prompt_tokens', models.PositiveIntegerField()),
                ('completion_tokens', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='token_usage', to='rag.project')),
            ],
        ),
        migrations.CreateModel(
            name='VectorSpace',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(max_length=300)),
                ('dimensions', models.PositiveIntegerField()),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='vector_spaces', to='rag.project')),
            ],
        ),
        migrations.CreateModel(
            name='Embedding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content_hash', models.CharField(db_collation='C', max_length=32)),
                ('vector', pgvector.django.halfvec.HalfVectorField()),
                ('space', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='embeddings', to='rag.vectorspace')),
            ],
        ),
        migrations.CreateModel(
            name='VersionText',
            fields=[
                ('version', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='rag.version')),
                ('text', models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name='version',
            name='entity',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='rag.entity'),
        ),
        migrations.CreateModel(
            name='Term',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('section', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='terms', to='rag.section')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='terms', to='rag.version')),
            ],
        ),
        migrations.AddField(
            model_name='section',
            name='version',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sections', to='rag.version'),
        ),
        migrations.CreateModel(
            name='Reference',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('status', models.CharField(choices=[('resolved', 'Resolved'), ('ambiguous', 'Ambiguous'), ('external', 'External'), ('dangling', 'Dangling')], max_length=20)),
                ('targets', models.JSONField(default=list)),
                ('missing', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), blank=True, default=list, help_text='The labels that were not found.', size=None)),
                ('missing_from', models.UUIDField(blank=True, help_text='The entity that lacks them, if it is loaded.', null=True)),
                ('corrected', models.BooleanField(default=False, help_text='Staff have set its target.')),
                ('citation', models.JSONField(default=dict, editable=False)),
                ('hints', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, editable=False, size=None)),
                ('target_keys', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, editable=False, size=None)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='references', to='rag.project')),
                ('section', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='references', to='rag.section')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='references', to='rag.version')),
            ],
            options={
                'ordering': ['version_id', 'start'],
            },
        ),
        migrations.AddField(
            model_name='entity',
            name='current_version',
            field=models.OneToOneField(blank=True, editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='current_of', to='rag.version'),
        ),
        migrations.CreateModel(
            name='Chunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('order', models.PositiveIntegerField()),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('page', models.PositiveIntegerField(blank=True, null=True)),
                ('raw_chunk', models.TextField()),
                ('contextualized_chunk', models.TextField(blank=True, help_text='Places the chunk in its document. Never quoted.')),
                ('model_context', models.TextField(blank=True, help_text='The part of the context that a language model wrote.')),
                ('context_key', models.CharField(blank=True, help_text='Hash of the chunk and its heading path.', max_length=32)),
                ('content_hash', models.CharField(help_text='Hash of the context and the chunk.', max_length=32)),
                ('indexed_hash', models.CharField(blank=True, help_text='The content hash when last indexed.', max_length=32)),
                ('processing_status', models.CharField(choices=[('Pending', 'Pending'), ('InProgress', 'In progress'), ('Completed', 'Completed'), ('Failed', 'Failed')], default='Pending', max_length=20)),
                ('knowledge_graph_node_id', models.CharField(blank=True, db_index=True, max_length=64, null=True)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('last_error', models.TextField(blank=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chunks', to='rag.project')),
                ('section', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chunks', to='rag.section')),
                ('version', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='chunks', to='rag.version')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Extraction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content_hash', models.CharField(max_length=32)),
                ('subjects', models.JSONField(default=dict)),
                ('facts', models.JSONField(default=dict)),
                ('endings', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('entity', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='extractions', to='rag.entity')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('entity', 'content_hash'), name='one_extraction_a_content')],
            },
        ),
        migrations.CreateModel(
            name='GraphPart',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=64)),
                ('fingerprint', models.CharField(blank=True, help_text='Of what it was made from. Empty if in doubt.', max_length=32)),
                ('written_at', models.DateTimeField(auto_now=True)),
                ('state', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='rag.graphstate')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('state', 'key'), name='one_graph_part_a_key')],
            },
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('task', models.CharField(help_text='The dotted path of the task.', max_length=200)),
                ('subject', models.CharField(help_text="The task's one argument, usually an id.", max_length=200)),
                ('queue', models.CharField(max_length=50)),
                ('status', models.CharField(choices=[('pending', 'Pending'), ('running', 'Running'), ('completed', 'Completed'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], default='pending', max_length=20)),
                ('attempts', models.PositiveIntegerField(default=0, help_text='Starts since it last saved any progress.')),
                ('error', models.TextField(blank=True)),
                ('lease', models.UUIDField(blank=True, help_text='New at each start; only its holder may end the job.', null=True)),
                ('worker', models.CharField(blank=True, max_length=200)),
                ('due_at', models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ('created_at', models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('project', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='jobs', to='rag.project')),
            ],
            options={
                'ordering': ['-created_at'],
                'indexes': [models.Index(fields=['status', 'due_at'], name='job_by_due_time'), models.Index(fields=['task', 'subject'], name='job_by_subject')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('status', 'running')), fields=('task', 'subject'), name='one_run_a_subject')],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('viewer', 'Viewer'), ('editor', 'Editor'), ('reviewer', 'Reviewer'), ('owner', 'Owner')], default='viewer', max_length=20)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='rag.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='one_role_a_project')],
            },
        ),
        migrations.CreateModel(
            name='ModelReply',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=64)),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('entity', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='model_replies', to='rag.entity')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='model_replies', to='rag.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'key'), name='one_reply_a_request')],
            },
        ),
        migrations.CreateModel(
            name='SectionCorrection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('anchor', models.CharField(max_length=32)),
                ('label', models.TextField(blank=True)),
                ('weight', models.CharField(choices=[('rule', 'Rule'), ('acceptable_means', 'Acceptable means'), ('guidance', 'Guidance')], max_length=20)),
                ('made_at', models.DateTimeField(auto_now=True)),
                ('entity', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='section_corrections', to='rag.entity')),
                ('made_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('entity', 'anchor'), name='one_correction_a_section')],
            },
        ),
        migrations.CreateModel(
            name='PostingBlock',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('data', models.BinaryField()),
                ('segment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='blocks', to='rag.segment')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('segment', 'number'), name='one_block_a_number')],
            },
        ),
        migrations.AddConstraint(
            model_name='vectorspace',
            constraint=models.UniqueConstraint(fields=('project', 'model'), name='one_space_a_model'),
        ),
        migrations.AddConstraint(
            model_name='embedding',
            constraint=models.UniqueConstraint(fields=('space', 'content_hash'), name='one_vector_a_text'),
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('entity', 'number'), name='one_version_a_number'),
        ),
        migrations.AddIndex(
            model_name='section',
            index=models.Index(fields=['version', 'key'], name='section_by_key'),
        ),
        migrations.AddConstraint(
            model_name='section',
            constraint=models.UniqueConstraint(fields=('version', 'order'), name='one_section_a_place'),
        ),
        migrations.AddIndex(
            model_name='reference',
            index=django.contrib.postgres.indexes.GinIndex(fields=['target_keys'], name='reference_by_target'),
        ),
        migrations.AddConstraint(
            model_name='entity',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_entity_a_name'),
        ),
        migrations.AddConstraint(
            model_name='chunk',
            constraint=models.UniqueConstraint(fields=('version', 'order'), name='one_chunk_a_place'),
        ),
    ]
