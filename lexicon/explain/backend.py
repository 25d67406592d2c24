"""What a language model is asked, and how one is named."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Protocol

DEFAULT_MODEL = "google/flan-t5-base"


@dataclass(frozen=True)
class Prompt:
    request: str
    shots: tuple[tuple[str, str], ...] = ()
    """Earlier requests, with their answers."""

    def messages(self) -> list[dict[str, str]]:
        turns = [*(text for shot in self.shots for text in shot), self.request]
        return [{"role": "assistant" if n % 2 else "user", "content": text} for n, text in enumerate(turns)]

    def __str__(self) -> str:
        """For a model that knows no turns."""
        return "\n\n".join([*(f"{request}\n{answer}" for request, answer in self.shots), self.request])


class Backend(Protocol):
    name: str
    chats: bool
    batch: int
    """How many prompts it likes at once."""

    def complete(self, prompts: Sequence[Prompt], max_tokens: int) -> list[str]:
        """The likeliest answers: nothing is sampled, so that a run can be repeated."""


@dataclass(frozen=True)
class Server:
    url: str
    models: tuple[str, ...] = ()
    key: str = field(default="", repr=False)
    timeout: float = 120
    retries: int = 3


def servers_in(environment: Mapping[str, str] = os.environ) -> dict[str, Server]:
    """By name in lower case, from IDIOMINE_SERVER_<NAME>_URL, _MODELS, _KEY, _TIMEOUT and _RETRIES."""
    servers = {}
    for variable, url in environment.items():
        if found := re.fullmatch(r"(IDIOMINE_SERVER_(\w+)_)URL", variable):
            own = {
                name.removeprefix(found[1]): value for name, value in environment.items() if name.startswith(found[1])
            }
            models = tuple(own.get("MODELS", "").replace(",", " ").split())
            timeout, retries = float(own.get("TIMEOUT", Server.timeout)), int(own.get("RETRIES", Server.retries))
            servers[found[2].lower()] = Server(url, models, own.get("KEY", ""), timeout, retries)
    return servers


def connect(name: str, servers: Mapping[str, Server]) -> Backend:
    """`SERVER:MODEL`, or else a folder or a name on Hugging Face. The modules are slow to import."""
    server, _, model = name.partition(":")
    backend: Backend
    if model and server.lower() in servers:
        backend = resolve_name("lexicon.explain.remote:Remote")(name, servers[server.lower()], model)
    else:
        backend = resolve_name("lexicon.explain.local:load")(name)
    return backend
