"""The folder that holds all state, and what is derived from it before Django starts."""

import hashlib
import os
import secrets
import tempfile
from pathlib import Path


def locate() -> Path:
    default = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "idiomine"
    home = Path(os.environ.get("IDIOMINE_HOME") or default).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    """This installation's key, made on first use. Linking makes processes that start together agree on one."""
    path = home / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            try:
                os.link(draft.name, path)
            except FileExistsError:
                return path.read_text()
    return path.read_text()


def runtime_folder(home: Path) -> Path:
    """Where the embedded database's socket goes: a socket's path is limited to about 100 bytes, and home's is not."""
    digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
    return Path("/tmp") / f"idiomine-{os.getuid()}-{digest}"
