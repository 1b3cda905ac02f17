"""Holding a job at its last write, so that a crash lands inside it however slow the test is."""

from contextlib import contextmanager

from tests.faults.work import query

END_OF_IMPORT = ("UPDATE OF batches_done", "projects")
END_OF_DRAW = ("INSERT", "audit_log")

_SPIN = "SELECT count(*) FROM (WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT x FROM n)"
_WAIT = """CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    WHILE EXISTS (SELECT FROM stalled) LOOP PERFORM pg_sleep(0.01); END LOOP; RETURN NEW; END $$"""


@contextmanager
def stalled_at(write, url):
    """Inside the block that write never returns, so the block must end with a crash."""
    trigger = "CREATE TRIGGER stall BEFORE {} ON {} FOR EACH ROW".format(*write)
    if url.startswith("sqlite"):
        before, after = [f"{trigger} BEGIN {_SPIN}; END"], ["DROP TRIGGER stall"]
    else:
        before = ["CREATE TABLE stalled AS SELECT 1", _WAIT, f"{trigger} EXECUTE FUNCTION stall()"]
        # PostgreSQL goes on with a statement whose client has died, and holds its locks until it ends.
        after = ["DELETE FROM stalled", "DROP FUNCTION stall CASCADE", "DROP TABLE stalled"]
    for statement in before:
        query(url, statement)
    try:
        yield
    finally:
        for statement in after:
            query(url, statement)
