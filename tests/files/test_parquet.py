from datetime import UTC, datetime, time, timedelta

import pyarrow
import pyarrow.parquet
import pytest
from table_samples import opened

MOMENT = datetime(1970, 1, 1, microsecond=5)


@pytest.mark.parametrize("nanoseconds", [5000, 5001])
@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (pyarrow.timestamp("ns"), MOMENT),
        (pyarrow.timestamp("ns", "UTC"), MOMENT.replace(tzinfo=UTC)),
        (pyarrow.duration("ns"), timedelta(microseconds=5)),
        (pyarrow.time64("ns"), time(microsecond=5)),
    ],
    ids=str,
)
def test_nanoseconds_are_cut_to_microseconds(tmp_path, kind, expected, nanoseconds):
    columns = {
        "text": ["Good"],
        "when": pyarrow.array([nanoseconds], kind),
        "edits": pyarrow.array(
            [[{"at": nanoseconds}]], pyarrow.list_(pyarrow.struct({"at": kind}))
        ),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    (row,) = opened(tmp_path / "a.parquet").rows()
    assert row.values == {"text": "Good", "when": expected, "edits": [{"at": expected}]}
