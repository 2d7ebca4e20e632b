"""A Parquet file's rows, as the records that the same data would give in JSON."""

import json
from pathlib import Path

import pyarrow
import pyarrow.parquet

from experiment.errors import Refusal
from experiment.files.records import Record, parse_json
from experiment.files.text import MEGABYTE


def parquet_records(data: bytes, path: Path, max_rows: int, max_bytes: int) -> list[Record]:
    too_large = Refusal(f"{path}: it unpacks to more than the limit of {max_bytes // MEGABYTE} MB.")
    records: list[Record] = []
    unpacked = 0
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        stated = file.metadata
        if stated.num_rows > max_rows:
            raise Refusal(f"{path}: it has more than the limit of {max_rows:,} rows.")
        groups = map(stated.row_group, range(stated.num_row_groups))
        if sum(group.total_byte_size for group in groups) > max_bytes:
            raise too_large
        # The stated size counts a repeated value once, so small batches are measured as they come.
        for batch in file.iter_batches(batch_size=16, use_threads=False):
            if (unpacked := unpacked + batch.nbytes) > max_bytes:
                raise too_large
            rows = parse_json(json.dumps(batch.to_pylist(), default=_as_text), path)
            records += (Record(None, row) for row in rows)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise Refusal(f"{path}: it is not a Parquet file, or is damaged ({cause})") from error
    return records


def _as_text(value: object) -> str:
    """For what JSON lacks, such as a timestamp."""
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
