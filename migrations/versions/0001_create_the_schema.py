"""Create the schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "admin_tokens",
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_admin_tokens"),
    )
    op.create_table(
        "projects",
        sa.Column("pk", INTEGER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=False),
        sa.Column("instructions", sa.LargeBinary(), nullable=False),
        sa.Column("request_digest", sa.Text(), nullable=False),
        sa.Column("codeframe_version", INTEGER, nullable=False),
        sa.Column("revision", INTEGER, nullable=False),
        sa.Column("item_count", INTEGER, nullable=False),
        sa.Column("batches_started", INTEGER, nullable=False),
        sa.Column("batches_done", INTEGER, nullable=False),
        sa.Column("context_columns", sa.Text(), nullable=False),
        sa.Column("meta_columns", sa.Text(), nullable=False),
        sa.Column("hidden_context", sa.Text(), nullable=False),
        sa.Column("shown_meta", sa.Text(), nullable=False),
        sa.Column("practice_history", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name="pk_projects"),
        sa.UniqueConstraint("id", name="uq_projects_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "audit_log",
        sa.Column("pk", INTEGER, nullable=False),
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_audit_log_project_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_audit_log"),
    )
    op.create_index("ix_audit_log_project_pk_pk", "audit_log", ["project_pk", "pk"])

    op.create_table(
        "codeframes",
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("version", INTEGER, nullable=False),
        sa.Column("questions", sa.Text(), nullable=False),
        sa.Column("mapping", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_codeframes_project_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_pk", "version", name="pk_codeframes"),
    )
    op.create_table(
        "items",
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("number", INTEGER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("text", sa.LargeBinary(), nullable=False),
        sa.Column("context", sa.Text(), nullable=False),
        sa.Column("meta", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_items_project_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_pk", "number", name="pk_items"),
    )
    op.create_table(
        "item_ids",
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("number", INTEGER, nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_item_ids_project_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_pk", "id", name="pk_item_ids"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "members",
        sa.Column("pk", INTEGER, nullable=False),
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=True),
        sa.Column("is_lead", sa.Boolean(), nullable=False),
        sa.Column("queue_cursor", INTEGER, nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_members_project_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_members"),
        sa.UniqueConstraint("project_pk", "id", name="uq_members_project_pk_id"),
        sa.UniqueConstraint("token_hash", name="uq_members_token_hash"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "practice_items",
        sa.Column("pk", INTEGER, nullable=False),
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("item", INTEGER, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("codeframe_version", INTEGER, nullable=False),
        sa.Column("expected", sa.Text(), nullable=False),
        sa.Column("feedback", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_practice_items_project_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_practice_items"),
        sa.UniqueConstraint("project_pk", "item", name="uq_practice_items_project_pk_item"),
    )
    op.create_table(
        "samples",
        sa.Column("pk", INTEGER, nullable=False),
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("run", sa.Text(), nullable=True),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("codeframe_version", INTEGER, nullable=False),
        sa.Column("seed", INTEGER, nullable=False),
        sa.Column("threshold", sa.Double(), nullable=False),
        sa.Column("margin", sa.Double(), nullable=False),
        sa.Column("coders_per_item", INTEGER, nullable=False),
        sa.Column("size", INTEGER, nullable=False),
        sa.Column("double_coded", INTEGER, nullable=False),
        sa.Column("planned_answers", INTEGER, nullable=False),
        sa.Column("population", INTEGER, nullable=False),
        sa.Column("project_items", INTEGER, nullable=False),
        sa.Column("batch", INTEGER, nullable=False),
        sa.Column("unlabelled", INTEGER, nullable=False),
        sa.Column("overlap", INTEGER, nullable=False),
        sa.Column("looks", sa.Text(), nullable=False),
        sa.Column("top_ups", sa.Text(), nullable=False),
        sa.Column("notes", sa.Text(), nullable=False),
        sa.Column("imported", sa.Boolean(), nullable=False),
        sa.Column("revision", INTEGER, nullable=False),
        sa.Column("closed_at", sa.DateTime(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_samples_project_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_samples"),
        sa.UniqueConstraint("project_pk", "id", name="uq_samples_project_pk_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "looks",
        sa.Column("sample_pk", INTEGER, nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("track", sa.Text(), nullable=False),
        sa.Column("items", INTEGER, nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["sample_pk"], ["samples.pk"], name="fk_looks_sample_pk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("sample_pk", "question", "track", "items", name="pk_looks"),
    )
    op.create_table(
        "practice_answers",
        sa.Column("practice_pk", INTEGER, nullable=False),
        sa.Column("coder_pk", INTEGER, nullable=False),
        sa.Column("given", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["coder_pk"], ["members.pk"], name="fk_practice_answers_coder_pk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["practice_pk"], ["practice_items.pk"], name="fk_practice_answers_practice_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("practice_pk", "coder_pk", name="pk_practice_answers"),
    )
    op.create_table(
        "runs",
        sa.Column("pk", INTEGER, nullable=False),
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("model", sa.LargeBinary(), nullable=False),
        sa.Column("provider", sa.LargeBinary(), nullable=True),
        sa.Column("prompt", sa.LargeBinary(), nullable=True),
        sa.Column("parameters", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("codeframe_version", INTEGER, nullable=False),
        sa.Column("submitter_pk", INTEGER, nullable=True),
        sa.Column("batch", INTEGER, nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_runs_project_pk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["submitter_pk"], ["members.pk"], name="fk_runs_submitter_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_runs"),
        sa.UniqueConstraint("project_pk", "id", name="uq_runs_project_pk_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sample_items",
        sa.Column("sample_pk", INTEGER, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("item", INTEGER, nullable=False),
        sa.Column("stratum", INTEGER, nullable=False),
        sa.Column("coders", INTEGER, nullable=False),
        sa.ForeignKeyConstraint(
            ["sample_pk"], ["samples.pk"], name="fk_sample_items_sample_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sample_pk", "position", name="pk_sample_items"),
        sa.UniqueConstraint("sample_pk", "item", name="uq_sample_items_sample_pk_item"),
    )
    op.create_table(
        "strata",
        sa.Column("sample_pk", INTEGER, nullable=False),
        sa.Column("number", INTEGER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("codes", sa.Text(), nullable=False),
        sa.Column("population", INTEGER, nullable=False),
        sa.Column("pool", INTEGER, nullable=False),
        sa.Column("reserve", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sample_pk"], ["samples.pk"], name="fk_strata_sample_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sample_pk", "number", name="pk_strata"),
    )
    op.create_table(
        "adjudications",
        sa.Column("sample_pk", INTEGER, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("note", sa.LargeBinary(), nullable=True),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sample_pk", "position"],
            ["sample_items.sample_pk", "sample_items.position"],
            name="fk_adjudications_sample_pk_position",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("sample_pk", "position", "question", name="pk_adjudications"),
    )
    op.create_table(
        "answers",
        sa.Column("pk", INTEGER, nullable=False),
        sa.Column("sample_pk", INTEGER, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("coder_pk", INTEGER, nullable=False),
        sa.Column("assignment", sa.Text(), nullable=False),
        sa.Column("given", sa.Text(), nullable=False),
        sa.Column("skipped", sa.Boolean(), nullable=False),
        sa.Column("note", sa.LargeBinary(), nullable=True),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["coder_pk"], ["members.pk"], name="fk_answers_coder_pk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["sample_pk", "position"],
            ["sample_items.sample_pk", "sample_items.position"],
            name="fk_answers_sample_pk_position",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_answers"),
    )
    op.create_index("ix_answers_coder_pk_pk", "answers", ["coder_pk", "pk"])
    op.create_index(
        "ix_answers_sample_pk_position_coder_pk_pk", "answers", ["sample_pk", "position", "coder_pk", "pk"]
    )
    op.create_index("ix_answers_coder_pk_skipped_sample_pk", "answers", ["coder_pk", "skipped", "sample_pk"])

    op.create_table(
        "assignments",
        sa.Column("pk", INTEGER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("project_pk", INTEGER, nullable=False),
        sa.Column("sample_pk", INTEGER, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("item", INTEGER, nullable=False),
        sa.Column("turn", INTEGER, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("coder_pk", INTEGER, nullable=True),
        sa.Column("held_until", sa.DateTime(), nullable=True),
        sa.Column("frozen", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["coder_pk"], ["members.pk"], name="fk_assignments_coder_pk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_pk"], ["projects.pk"], name="fk_assignments_project_pk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["sample_pk", "position"],
            ["sample_items.sample_pk", "sample_items.position"],
            name="fk_assignments_sample_pk_position",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_assignments"),
        sa.UniqueConstraint(
            "sample_pk", "position", "coder_pk", name="uq_assignments_sample_pk_position_coder_pk"
        ),
    )
    op.create_index(
        "ix_assignments_coder_pk_state_sample_pk", "assignments", ["coder_pk", "state", "sample_pk"]
    )
    op.create_index("ix_assignments_project_pk_state_turn", "assignments", ["project_pk", "state", "turn"])

    op.create_table(
        "labels",
        sa.Column("run_pk", INTEGER, nullable=False),
        sa.Column("item", INTEGER, nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("raw", sa.LargeBinary(), nullable=True),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("rationale", sa.LargeBinary(), nullable=True),
        sa.Column("batch", INTEGER, nullable=False),
        sa.ForeignKeyConstraint(["run_pk"], ["runs.pk"], name="fk_labels_run_pk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_pk", "item", "question", name="pk_labels"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "servings",
        sa.Column("coder_pk", INTEGER, nullable=False),
        sa.Column("assignment", sa.Text(), nullable=False),
        sa.Column("sample_pk", INTEGER, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("item", INTEGER, nullable=False),
        sa.Column("device", sa.Text(), nullable=True),
        sa.Column("sequence", INTEGER, nullable=True),
        sa.Column("given_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["coder_pk"], ["members.pk"], name="fk_servings_coder_pk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["sample_pk", "position"],
            ["sample_items.sample_pk", "sample_items.position"],
            name="fk_servings_sample_pk_position",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("coder_pk", "assignment", name="pk_servings"),
    )
    op.create_index("ix_servings_sample_pk_position", "servings", ["sample_pk", "position"])
    _refuse("audit_log", "UPDATE")
    _refuse("audit_log", "DELETE", "EXISTS (SELECT 1 FROM projects WHERE pk = OLD.project_pk)")
    _refuse("answers", "UPDATE")


def _refuse(table: str, action: str, when: str = "1 = 1") -> None:
    """Make the database itself keep a table append-only."""
    name, message = f"{table}_refuse_{action.lower()}", f"'{table} is append-only'"
    trigger = f"CREATE TRIGGER {name} BEFORE {action} ON {table} FOR EACH ROW"
    if op.get_bind().dialect.name == "sqlite":
        op.execute(f"{trigger} WHEN {when} BEGIN SELECT RAISE(ABORT, {message}); END")
        return
    op.execute(
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN IF {when} THEN RAISE EXCEPTION {message}; END IF; RETURN OLD; END $$"
    )
    op.execute(f"{trigger} EXECUTE FUNCTION {name}()")
