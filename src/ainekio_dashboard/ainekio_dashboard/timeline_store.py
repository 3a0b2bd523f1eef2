"""Keeps the timeline in the run-time folder, so that it outlasts a restart. Only the robot's user can open the folder.

Format 1 is a file NUMBER.json for each entry, holding {"format": 1, "entry": its fields}, and a JPEG for each still,
named by a hash of its id. A file goes when the timeline drops what it holds, so the timeline's bounds are the disk's.
A damaged file costs only its own entry, and a folder in a later format is left alone.

It belongs to the event loop's thread. That thread carries stops, so another one waits for the disk. Nothing is synced,
and while the disk fails the timeline lives in memory. The bridge shares this interpreter, so a save works only on what
has changed.
"""

import asyncio
import hashlib
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints

from ainekio_common import causes
from ainekio_common.home import store_state
from ainekio_dashboard.timeline import CHAT, NOT_KEPT, UTTERANCE, Entry, Timeline
from ainekio_msgs.msg import ChatLine

FOLDER = "timeline"
FORMAT = 1
GATHER_S = 0.5  # So an entry that changes in quick steps is written once, and not while a result is on its way.
TYPES = get_type_hints(Entry)

Key = int | str | Path  # What a file holds: an entry's number or a still's id. A file of no use has only its path.


class TimelineStore:
    def __init__(self, state_folder: Path, timeline: Timeline, warn: Callable[[str], None]) -> None:
        """Fills the timeline with what was kept."""
        self._folder, self._timeline, self._warn = state_folder / FOLDER, timeline, warn
        self._writer = ThreadPoolExecutor(1, "timeline")
        self._changed = asyncio.Event()
        self._revision = 0  # Up to which the disk is known to be right.
        self._files: dict[Key, Path] = {}  # After the start, only the writer's thread touches it.
        self._usable = True
        with suppress(OSError):
            self._files = {path: path for path in self._folder.iterdir() if path.is_file()}
        self._restore()
        timeline.on_change = self._changed.set

    def path_of(self, still_id: str) -> Path:
        """An id is anyone's text, and so never a file's name."""
        return self._folder / f"{hashlib.sha256(still_id.encode(errors='backslashreplace')).hexdigest()[:24]}.jpg"

    async def keep_saving(self) -> None:
        while await self._changed.wait():
            await asyncio.sleep(GATHER_S)
            self._changed.clear()
            await self.save()

    async def save(self) -> None:
        timeline, revision = self._timeline, self._timeline.revision
        if not self._usable or revision == self._revision:
            return
        changed = [_as_stored(entry) for entry in timeline.since(self._revision)]
        still_ids = timeline.unsaved_jpegs.keys() & {entry["still"] for entry in changed}
        jpegs = {still_id: timeline.unsaved_jpegs[still_id] for still_id in still_ids}
        wanted: set[Key] = {*timeline.numbers, *timeline.still_ids}
        try:
            await asyncio.get_running_loop().run_in_executor(self._writer, self._write, changed, jpegs, wanted)
        except OSError as error:
            self._warn(f"The timeline cannot be kept in {self._folder}: {error.strerror}. A restart would lose it.")
            return
        self._revision = revision
        for still_id in jpegs:
            timeline.unsaved_jpegs.pop(still_id, None)

    def _entry_path(self, number: int) -> Path:
        return self._folder / f"{number}.json"

    def _write(self, changed: list[dict[str, Any]], jpegs: dict[str, bytes], wanted: set[Key]) -> None:
        for key in self._files.keys() - wanted:
            self._files[key].unlink(missing_ok=True)
            del self._files[key]
        for still_id, jpeg in jpegs.items():
            self._store(still_id, self.path_of(still_id), jpeg)
        for entry in changed:
            content = json.dumps({"format": FORMAT, "entry": entry})
            self._store(entry["number"], self._entry_path(entry["number"]), content.encode())

    def _store(self, key: Key, path: Path, content: bytes) -> None:
        store_state(path, content)
        self._files[key] = path

    def _restore(self) -> None:
        entries, still_bytes = [], {}
        for path in [path for path in self._files.values() if path.suffix == ".json"]:
            with suppress(OSError, ValueError, TypeError, KeyError):
                kept = json.loads(path.read_bytes())
                if kept["format"] > FORMAT:
                    self._usable = False
                    self._warn(f"A later release wrote {self._folder}. Delete it, for the timeline to be kept again.")
                    return
                entry = Entry(**kept["entry"])
                typed = all(isinstance(value, TYPES[field]) for field, value in vars(entry).items())
                if typed and path == self._entry_path(entry.number):
                    entries.append(entry)
                    self._files[entry.number] = self._files.pop(path)
                    if entry.still:
                        still_bytes[entry.still] = (jpeg := self.path_of(entry.still)).stat().st_size
                        self._files[entry.still] = self._files.pop(jpeg)
        self._revision = self._timeline.restore(entries, still_bytes)


def _as_stored(entry: dict[str, Any]) -> dict[str, Any]:
    """Speech that the robot ignored may be people's talk among themselves, so its words and still stay off the disk."""
    spoken = entry["kind"] == UTTERANCE or (entry["kind"], entry["source"]) == (CHAT, ChatLine.KIND_HEARD)
    if not spoken or entry["outcome"] == causes.COMPLETED:
        return entry
    return entry | {"title": "", "still": "", "no_still": NOT_KEPT if entry["still"] else entry["no_still"]}
