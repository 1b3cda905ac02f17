"""Keep each coder's counts, which were counted anew for every item."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    for name in ("answered", "skipped"):
        op.add_column("queue_cursors", sa.Column(name, INTEGER, nullable=False, server_default="0"))
    op.drop_index("ix_answers_coder_pk_sample_pk", "answers")
    op.execute(
        """
        INSERT INTO queue_cursors (sample_pk, coder_pk, position, answered, skipped)
        SELECT sample_pk, coder_pk, 0, count(*) FILTER (WHERE NOT skipped), count(*) FILTER (WHERE skipped)
        FROM answers WHERE pk IN (SELECT max(pk) FROM answers GROUP BY sample_pk, position, coder_pk)
        GROUP BY sample_pk, coder_pk
        ON CONFLICT (sample_pk, coder_pk)
        DO UPDATE SET answered = excluded.answered, skipped = excluded.skipped
        """
    )
