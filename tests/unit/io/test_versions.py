import os
import shutil

import pytest

from selflabel.errors import InputError
from selflabel.io import versions
from selflabel.io.versions import input_version, output_version, reading, record_outputs


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_text("one")
    return tmp_path / "t.csv"


def version(table):
    return input_version({"t": str(table)}, table.with_name("record.json"))


def read(table, planned=None):
    planned = planned or version(table)
    with reading({"t": str(table)}, table.with_name("record.json"), planned):
        return planned


def test_planning_reads_no_file_that_is_new_or_untouched(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(versions, "checksum")
        first = version(table)
    read(table)
    monkeypatch.delattr(versions, "checksum")
    assert version(table) == first


def test_the_version_follows_the_content_and_not_the_date(table):
    first, date = read(table), table.stat().st_mtime_ns
    shutil.copy(table, table.with_name("copy")).replace(table)
    assert version(table) == first
    table.write_text("two")
    os.utime(table, ns=(date, date))
    assert version(table) != first


def test_a_file_that_was_swapped_during_a_run_and_put_back_counts_as_changed(table):
    planned, aside = version(table), table.replace(table.with_name("aside"))
    table.write_text("other")
    read(table, planned)
    aside.replace(table)
    assert version(table) != planned


def test_a_file_that_changes_while_it_is_read_stops_the_job(table):
    files = {"t": str(table)}
    with (
        pytest.raises(InputError, match="t.csv changed while"),
        reading(files, table.parent / "r", ""),
    ):
        table.write_text("longer")


def test_each_loss_of_a_delivered_file_raises_its_version(table):
    record = table.parent / "work" / "record.json"
    for count in range(3):
        assert output_version(record) == count
        table.touch()
        record_outputs([table], record, count)
        assert output_version(record) == count
        table.unlink()
