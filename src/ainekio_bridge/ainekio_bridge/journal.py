"""Keeps on disk the result that MetaHuman is owed for each action, until MetaHuman has taken it.

MetaHuman never sends an action twice and never times one out, so a single lost result would block the robot for
good. An entry is written before its action starts, saying that the outcome is unknown, and replaced when it ends.
Whatever a killed bridge leaves here is what the next one must report.
"""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

from ainekio_bridge.payloads import Json
from ainekio_client.home import replace_file

FORMAT = 1


class Journal:
    def __init__(self, folder: Path, warn: Callable[[str], object]) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder
        self._warn = warn

    def owed(self) -> list[Json]:
        """Return the results on disk, oldest first. A file that cannot be read is named and left alone."""
        results = []
        for path in sorted(self._folder.glob("*.json"), key=lambda path: path.stat().st_mtime_ns):
            try:
                entry = json.loads(path.read_bytes())
                if entry["format"] != FORMAT or not isinstance(entry["result"]["actionId"], str):
                    raise ValueError(f"it is not a result in format {FORMAT}")
                results.append(entry["result"])
            except (OSError, ValueError, KeyError, TypeError) as error:
                self._warn(f"Cannot report the result in {path}: {error!r}")
        return results

    def owe(self, result: Json) -> None:
        try:
            replace_file(self._path(result), json.dumps({"format": FORMAT, "result": result}).encode())
        except OSError as error:
            self._warn(f"A result would not survive a restart of the bridge: {error}")

    def settle(self, result: Json) -> None:
        try:
            self._path(result).unlink(missing_ok=True)
        except OSError as error:
            self._warn(f"A result will be reported again after a restart of the bridge: {error}")

    def _path(self, result: Json) -> Path:
        # An id is the server's text, and no file name.
        return self._folder / f"{hashlib.sha256(ascii(result['actionId']).encode()).hexdigest()[:32]}.json"
