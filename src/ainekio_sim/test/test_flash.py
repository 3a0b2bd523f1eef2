"""The files that stand for the board's flash."""

import os

from ainekio_sim.firmware import ffi, lib
from ainekio_sim.flash import FILES, Flash


def test_a_record_that_cannot_be_read_is_damaged_and_not_absent(tmp_path):
    (tmp_path / FILES[lib.AK_SLOT_LATCH]).mkdir()
    flash, record = Flash(tmp_path), ffi.new("uint8_t[4]")
    assert [flash.load(slot, record, 4) for slot in (lib.AK_SLOT_LATCH, lib.AK_SLOT_MUTE)] == [0, -1]


def test_a_real_robots_record_and_its_name_are_on_the_disk_once_it_is_stored(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    assert Flash(tmp_path, synced=True).store(lib.AK_SLOT_LATCH, b"E\x01\xff\x00", 4)
    assert synced == [(tmp_path / FILES[lib.AK_SLOT_LATCH]).stat().st_ino, tmp_path.stat().st_ino]
