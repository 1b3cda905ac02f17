"""Parquet files, read with pyarrow from the `parquet` extra."""

from collections.abc import Iterator

from blindpair.files.cells import as_text
from blindpair.files.errors import FileError, FileLimitError, needs_extra
from blindpair.files.headers import named_apart
from blindpair.files.limits import MAX_UNPACKED_BYTES
from blindpair.files.table import Column, Row, Table

_BATCH_ROWS = 256


def read_parquet(data: bytes) -> Table:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise needs_extra("Parquet", "parquet") from None
    damaged = (pyarrow.ArrowException, OSError, UnicodeError, OverflowError)
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        # pandas stores an unnamed index, once rows have been filtered, as a column of this name.
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    except damaged as error:
        raise _unreadable(error) from None

    def rows() -> Iterator[Row]:
        number = size = 0
        try:
            for batch in file.iter_batches(_BATCH_ROWS, columns=names, use_threads=False):
                # A long text that repeats is stored once, so only reading shows what a file unpacks to.
                if (size := size + batch.nbytes) > MAX_UNPACKED_BYTES:
                    raise FileLimitError(
                        f"The Parquet file unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it."
                    )
                for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield number, list(map(as_text, values))
        except damaged as error:
            raise _unreadable(error) from None

    if not names:
        raise FileError("The file is empty. Export it again.")
    table = Table(named_apart([Column(name.strip()) for name in names]), rows, "parquet")
    table.check_length(file.metadata.num_rows)
    return table


def _unreadable(error: Exception) -> FileError:
    return FileError(f"The Parquet file cannot be read ({error}). Export it again.")
