"""Each source's search index. It is a cache of the database: whatever is missing is built again when it is needed."""

import fcntl
import shutil
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from corpus.models import Source
from corpus.query.index import Index, Row, write_index

VERSION = 1


def _folder(source: Source) -> Path:
    return Path(settings.IDIOMINE_HOME) / "cache" / f"index-{VERSION}" / source.uid.hex


def build(source: Source) -> Path:
    folder = _folder(source)
    if folder.exists() or not source.sentence_count:
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            draft = folder.with_suffix(".part")
            draft.mkdir(exist_ok=True)
            rows = source.sentences.order_by("pk").values_list(*Row._fields).iterator(2_000)
            write_index(
                draft, map(Row._make, rows), source.documents.order_by("pk").values_list("pk", "meta").iterator()
            )
            draft.rename(folder)
    return folder


_opened = lru_cache(maxsize=128)(Index)


def of(source: Source) -> Index:
    return _opened(build(source))


def discard(source: Source) -> None:
    for suffix in ("", ".part"):
        shutil.rmtree(_folder(source).with_suffix(suffix), ignore_errors=True)
    _folder(source).with_suffix(".lock").unlink(missing_ok=True)
