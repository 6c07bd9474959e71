"""A result's folder: its manifest, atomic writes, and the refusal to mix two commands' work."""

import hashlib
import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from balance.errors import BadInput
from balance.results.records import Records
from balance.version import VERSION

FORMAT = 1
MANIFEST, DATA, REPORT, LOCK = "manifest.json", "result.json", "report.html", ".lock"
PARTIAL = ".partial"  # ends the name of a file that is still being written
SAME_RESULT = {  # what two manifests must share to be one study, and how to word a difference
    "study": "another study",
    "command": "another command",
    "rules": "other rules",
    "game_version": "another version of the game",
    "code": "other code for the game or its agents",
}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.is_file():
        raise BadInput(f"{folder} is not a result's folder: it has no {MANIFEST}. Give a folder that --out wrote.")
    try:
        manifest = dict(json.loads(path.read_bytes()))
        if manifest["format"] > FORMAT:
            raise BadInput(
                f"{folder} was written by a newer balance (format {manifest['format']}). Upgrade to open it."
            )
        if missing := SAME_RESULT.keys() - manifest.keys():
            raise KeyError(missing)
    except BadInput:
        raise
    except (ValueError, TypeError, KeyError):
        raise BadInput(f"{path} is damaged, so the folder's study is unknown. Run it again in a new folder.") from None
    return manifest


class Folder:
    """Entered, it is locked and claimed for one command. With no path it is a temporary one, made on first use."""

    def __init__(self, path: Path | None, describe: Callable[[], Mapping[str, Any]] = dict) -> None:
        self._path, self._describe = path, describe
        self.permanent = path is not None
        self.manifest: dict[str, Any] = {}

    @classmethod
    def open(cls, path: Path) -> "Folder":
        folder = cls(path)
        folder.manifest = read_manifest(path)
        return folder

    @property
    def path(self) -> Path:
        if self._path is None:
            self._path = Path(tempfile.mkdtemp(prefix="balance-"))
            weakref.finalize(self, shutil.rmtree, self._path, ignore_errors=True)
        return self._path

    def __enter__(self) -> Self:
        if not self.permanent:
            return self
        import filelock

        wanted = json.loads(json.dumps({"format": FORMAT, "toolkit_version": VERSION, **self._describe()}))
        self._refuse_another(wanted)
        self._made = [folder for folder in (self.path, *self.path.parents) if not folder.exists()]
        self.path.mkdir(parents=True, exist_ok=True)
        self._lock = filelock.FileLock(self.path / LOCK, timeout=0)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise BadInput(f"Another process is writing to {self.path}. Wait for it, or use another --out.") from None
        try:
            self._refuse_another(wanted)
            self.manifest = read_manifest(self.path) if (self.path / MANIFEST).exists() else wanted
            for leftover in self.path.rglob(f"*{PARTIAL}"):
                leftover.unlink()
            self._write_manifest()
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, kind: object, *error: object) -> None:
        if not self.permanent:
            return
        try:
            if kind is not None and self._contents() == [MANIFEST]:  # it failed with nothing worth keeping
                with suppress(OSError):
                    for file in list(self.path.iterdir()):
                        file.unlink()
                    for folder in self._made:
                        folder.rmdir()
        finally:
            self._lock.release()

    def _contents(self) -> list[str]:
        names = [file.name for file in self.path.iterdir()] if self.path.exists() else []
        return [name for name in names if name != LOCK and not name.endswith(PARTIAL)]

    def _refuse_another(self, wanted: Mapping[str, Any]) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise BadInput(f"--out {self.path} is a file. Give a folder.")
        if not (contents := self._contents()):
            return
        if MANIFEST not in contents:
            raise BadInput(f"{self.path} holds files that aren't a result of ours. Give --out a new or empty folder.")
        stored = read_manifest(self.path)
        for key, wording in SAME_RESULT.items():
            if stored[key] != wanted[key]:
                raise BadInput(
                    f"{self.path} holds the result of {wording}: {str(stored['command'])[:300]}\n"
                    "Give --out a new folder."
                )

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """A path to write to, which takes the file's name only once the writing has succeeded."""
        target = self.path / name
        target.parent.mkdir(exist_ok=True)
        partial = target.with_name(f".{target.name}.{os.getpid()}{PARTIAL}")
        try:
            yield partial
            with partial.open("rb") as file:
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def write_text(self, name: str, text: str) -> None:
        with self.writing(name) as path:
            path.write_text(text, encoding="utf-8")

    def write_arrow(self, name: str, tables: Iterable[Any]) -> None:
        """One Parquet file from Arrow tables with the same columns. There must be at least one."""
        import pyarrow.parquet as pq

        parts = iter(tables)
        first = next(parts)
        with self.writing(name) as path, pq.ParquetWriter(path, first.schema, write_page_checksum=True) as writer:
            writer.write_table(first)
            for table in parts:
                writer.write_table(table.cast(first.schema))

    def records(self, name: str) -> Records:
        """An empty list on disk, to be part of the data that `write_data` is given."""
        path = self.path / f".{name}.jsonl{PARTIAL}"
        path.write_bytes(b"")
        return Records(path)

    def _write_manifest(self) -> None:
        self.write_text(MANIFEST, json.dumps(self.manifest, indent=1) + "\n")

    def write_data(self, data: Mapping[str, Any]) -> None:
        """Store a result's JSON, with each long list in a file of its own, and mark the folder complete."""
        lists = {name: value for name, value in data.items() if isinstance(value, Records)}
        for name, records in lists.items():
            records.path = records.path.replace(self.path / f"{name}.jsonl")
        self.write_text(DATA, json.dumps({**data, **dict.fromkeys(lists)}, indent=1, allow_nan=False) + "\n")
        names = [DATA, *(f"{name}.jsonl" for name in lists)]
        self.manifest["checksums"] = {name: _checksum(self.path / name) for name in names}
        self._write_manifest()

    def read_data(self) -> dict[str, Any]:
        again = f"Run this again with --out {self.path}: {str(self.manifest['command'])[:300]}"
        checksums = self.manifest.get("checksums")
        if not isinstance(checksums, dict) or DATA not in checksums:
            raise BadInput(f"The study in {self.path} didn't finish. {again}")
        for name, checksum in checksums.items():
            path = self.path / Path(name).name
            if not path.is_file() or _checksum(path) != checksum:
                raise BadInput(f"{path} is missing or damaged. {again}")
        data: dict[str, Any] = json.loads((self.path / DATA).read_bytes())
        return data | {Path(name).stem: Records(self.path / Path(name).name) for name in checksums if name != DATA}
