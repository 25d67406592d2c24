"""A model behind an OpenAI-compatible server."""

from collections.abc import Sequence
from typing import Any

import openai

from lexicon.explain.backend import Prompt, Server
from projects.errors import UserError


class Remote:
    chats, batch = True, 1

    def __init__(self, name: str, server: Server, model: str) -> None:
        self.name, self._server, self._model = name, server, model
        # Without a key of its own, the client would send OPENAI_API_KEY to this server.
        self._client = openai.OpenAI(
            base_url=server.url, api_key=server.key or "none", timeout=server.timeout, max_retries=server.retries
        )

    def _ask(self, prompt: Prompt, max_tokens: int) -> str:
        messages: Any = prompt.messages()
        try:
            answer = self._client.chat.completions.create(
                model=self._model, messages=messages, max_tokens=max_tokens, temperature=0
            )
            return (answer.choices[0].message.content or "").strip() if answer.choices else ""
        except openai.APITimeoutError as error:
            raise self._failure(f"did not answer within {self._server.timeout:g} seconds") from error
        except openai.APIStatusError as error:  # its text can quote the key
            raise self._failure(f"answered with status {error.status_code}") from error
        except openai.APIConnectionError as error:
            raise self._failure("cannot be reached") from error
        except (openai.APIError, ValueError, AttributeError, TypeError) as error:
            raise self._failure("answered with something other than a chat completion") from error

    def _failure(self, cause: str) -> UserError:
        return UserError(f"The server of “{self.name}” {cause}.")

    def complete(self, prompts: Sequence[Prompt], max_tokens: int) -> list[str]:
        """The client retries what failed or stalled. An empty answer is asked for once more."""
        return [self._ask(each, max_tokens) or self._ask(each, max_tokens) for each in prompts]
