import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('rag', '0002_documents'),
    ]

    operations = [
        migrations.CreateModel(
            name='Audit',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=255)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('completed', 'Completed'), ('failed', 'Failed'), ('cancelled', 'Cancelled'), ('signed', 'Signed')], default='queued', max_length=20)),
                ('error', models.TextField(blank=True)),
                ('scope', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), blank=True, default=list, help_text='Labels. Empty for everything.', size=None)),
                ('judge', models.CharField(choices=[('local', 'Local models'), ('llm', 'Language model')], max_length=20)),
                ('judge_name', models.TextField(blank=True, help_text='The models that judged.')),
                ('draft', models.BooleanField(default=False, help_text='Passages and exact checks only. It cannot be signed.')),
                ('use_recursive_rag', models.BooleanField()),
                ('max_depth', models.PositiveIntegerField()),
                ('max_references_per_chunk', models.PositiveIntegerField()),
                ('context_tokens', models.PositiveIntegerField()),
                ('estimated_calls', models.PositiveIntegerField(default=0)),
                ('estimated_tokens', models.PositiveBigIntegerField(default=0)),
                ('control_defects', models.JSONField(blank=True, default=list, editable=False)),
                ('created_by', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('planned_at', models.DateTimeField(blank=True, help_text='When it was settled what must be judged.', null=True)),
                ('started_at', models.DateTimeField(blank=True, help_text='When judging last began or was resumed.', null=True)),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('signed_by', models.TextField(blank=True)),
                ('signed_at', models.DateTimeField(blank=True, null=True)),
                ('sign_off_comment', models.TextField(blank=True)),
                ('previous', models.ForeignKey(blank=True, help_text='The audit it follows up.', null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='follow_ups', to='compliance.audit')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='audits', to='rag.project')),
            ],
            options={
                'ordering': ['-created_at'],
            },
        ),
        migrations.CreateModel(
            name='AuditDocument',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('manual', 'Manual'), ('regulation', 'Regulation'), ('supporting', 'Supporting')], max_length=20)),
                ('name', models.CharField(help_text="The entity's name when the audit began.", max_length=255)),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='compliance.audit')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='audit_documents', to='rag.version')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Assessment',
            fields=[
                ('order', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('pending', 'Pending'), ('started', 'Started'), ('judged', 'Judged'), ('carried', 'Carried forward'), ('excluded', 'Excluded'), ('failed', 'Failed')], default='pending', max_length=20)),
                ('share', models.PositiveSmallIntegerField(default=0, help_text="Which of the audit's jobs does it.")),
                ('error', models.TextField(blank=True)),
                ('seconds', models.FloatField(default=0, help_text='How long judging it took.')),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('reopened_because', models.TextField(blank=True, help_text='Why a follow-up judged it again.')),
                ('key', models.TextField()),
                ('label', models.TextField(blank=True)),
                ('chapter', models.TextField(blank=True, help_text='The heading of the regulation that it stands under.')),
                ('title', models.TextField(blank=True)),
                ('lead_in', models.TextField(blank=True)),
                ('text', models.TextField()),
                ('weight', models.CharField(choices=[('rule', 'Rule'), ('acceptable_means', 'Acceptable means'), ('guidance', 'Guidance')], max_length=20)),
                ('addressee', models.TextField(blank=True)),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('page', models.PositiveIntegerField(blank=True, null=True)),
                ('proposed_result', models.CharField(choices=[('addressed', 'Addressed in the manual'), ('partial', 'Partly addressed'), ('by_reference', 'By reference'), ('needs_review', 'Needs review'), ('contradicted', 'Contradicted'), ('not_found', 'Not found'), ('not_applicable', 'Not applicable'), ('not_reviewed', 'Not checked')], default='not_reviewed', max_length=20)),
                ('rationale', models.TextField(default='The audit has not reached this requirement.')),
                ('missing_elements', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), blank=True, default=list, size=None)),
                ('evidence', models.JSONField(blank=True, default=list)),
                ('trace', models.JSONField(blank=True, default=list)),
                ('depends_on', models.JSONField(blank=True, default=list)),
                ('result', models.CharField(choices=[('addressed', 'Addressed in the manual'), ('partial', 'Partly addressed'), ('by_reference', 'By reference'), ('needs_review', 'Needs review'), ('contradicted', 'Contradicted'), ('not_found', 'Not found'), ('not_applicable', 'Not applicable'), ('not_reviewed', 'Not checked')], default='not_reviewed', help_text="The reviewer's, or else the proposed one.", max_length=20)),
                ('attached_evidence', models.JSONField(blank=True, default=list)),
                ('previous', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='compliance.assessment')),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assessments', to='compliance.audit')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assessments', to='compliance.auditdocument')),
            ],
            options={
                'ordering': ['order'],
            },
        ),
        migrations.CreateModel(
            name='ChunkCheck',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('order', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('pending', 'Pending'), ('started', 'Started'), ('judged', 'Judged'), ('carried', 'Carried forward'), ('excluded', 'Excluded'), ('failed', 'Failed')], default='pending', max_length=20)),
                ('share', models.PositiveSmallIntegerField(default=0, help_text="Which of the audit's jobs does it.")),
                ('error', models.TextField(blank=True)),
                ('seconds', models.FloatField(default=0, help_text='How long judging it took.')),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('conflicts', models.JSONField(blank=True, default=list)),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chunk_checks', to='compliance.audit')),
                ('chunk', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='rag.chunk')),
            ],
            options={
                'ordering': ['order'],
            },
        ),
        migrations.CreateModel(
            name='Exclusion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(help_text='All that lies within it is excluded too.', max_length=255)),
                ('reason', models.TextField()),
                ('made_by', models.TextField(blank=True)),
                ('made_at', models.DateTimeField(auto_now=True)),
                ('entity', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exclusions', to='rag.entity')),
            ],
            options={
                'ordering': ['entity_id', 'label'],
            },
        ),
        migrations.CreateModel(
            name='Finding',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('key', models.CharField(help_text='The same in a follow-up, if the defect is.', max_length=32)),
                ('number', models.PositiveIntegerField()),
                ('kind', models.CharField(choices=[('gap', 'Gap'), ('contradiction', 'Contradiction'), ('dangling_reference', 'Dangling reference'), ('duplicate_number', 'Duplicate number'), ('contents_mismatch', 'Contents mismatch')], max_length=30)),
                ('entity', models.TextField(blank=True, help_text='The name of the manual.')),
                ('section', models.TextField(blank=True, help_text='Of the manual.')),
                ('page', models.PositiveIntegerField(blank=True, null=True)),
                ('requirement', models.TextField(blank=True, help_text='Its label.')),
                ('text', models.TextField()),
                ('evidence', models.JSONField(blank=True, default=list)),
                ('trace', models.JSONField(blank=True, default=list)),
                ('flag', models.CharField(choices=[('RED', 'Red'), ('YELLOW', 'Yellow')], max_length=10)),
                ('severity_score', models.PositiveSmallIntegerField(help_text='0 to 100. It orders findings; a person sets levels.')),
                ('recommendation', models.TextField()),
                ('level', models.CharField(blank=True, choices=[('level_1', 'Level 1'), ('level_2', 'Level 2'), ('observation', 'Observation')], max_length=20)),
                ('owner', models.CharField(blank=True, max_length=255)),
                ('due_date', models.DateField(blank=True, null=True)),
                ('root_cause', models.TextField(blank=True)),
                ('corrective_action', models.TextField(blank=True)),
                ('status', models.CharField(choices=[('open', 'Open'), ('closed', 'Closed'), ('withdrawn', 'Withdrawn')], default='open', max_length=20)),
                ('closure_note', models.TextField(blank=True, help_text='How the correction was verified, or why it was withdrawn.')),
                ('closed_by', models.TextField(blank=True)),
                ('closed_at', models.DateTimeField(blank=True, null=True)),
                ('history', models.JSONField(blank=True, default=list)),
                ('assessment', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='findings', to='compliance.assessment')),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='findings', to='compliance.audit')),
                ('previous', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='repeats', to='compliance.finding')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('priority', models.PositiveSmallIntegerField(choices=[(1, 'High'), (2, 'Medium'), (3, 'Low')])),
                ('requirement', models.TextField(blank=True)),
                ('section', models.TextField(blank=True, help_text='Of the manual.')),
                ('text', models.TextField()),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='compliance.audit')),
            ],
            options={
                'ordering': ['priority', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('decision', models.CharField(choices=[('accept', 'Accepted'), ('override', 'Overridden'), ('not_applicable', 'Marked not applicable'), ('evidence', 'Attached a passage')], max_length=20)),
                ('result', models.CharField(blank=True, choices=[('addressed', 'Addressed in the manual'), ('partial', 'Partly addressed'), ('by_reference', 'By reference'), ('needs_review', 'Needs review'), ('contradicted', 'Contradicted'), ('not_found', 'Not found'), ('not_applicable', 'Not applicable'), ('not_reviewed', 'Not checked')], help_text='Empty if it only attaches.', max_length=20)),
                ('comment', models.TextField(blank=True)),
                ('evidence', models.JSONField(blank=True, null=True)),
                ('reviewer', models.TextField(help_text='A name, not a link, so that it outlives the account.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('carried', models.BooleanField(default=False, help_text='Made in an earlier audit, on text that has not changed.')),
                ('assessment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='compliance.assessment')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='assessment',
            name='review',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='compliance.review'),
        ),
        migrations.AddConstraint(
            model_name='auditdocument',
            constraint=models.UniqueConstraint(fields=('audit', 'version'), name='one_pin_a_version'),
        ),
        migrations.AddConstraint(
            model_name='exclusion',
            constraint=models.UniqueConstraint(fields=('entity', 'label'), name='one_exclusion_a_label'),
        ),
        migrations.AddConstraint(
            model_name='finding',
            constraint=models.UniqueConstraint(fields=('audit', 'key'), name='one_finding_a_defect'),
        ),
        migrations.AddConstraint(
            model_name='assessment',
            constraint=models.UniqueConstraint(fields=('audit', 'order'), name='one_assessment_a_place'),
        ),
    ]
