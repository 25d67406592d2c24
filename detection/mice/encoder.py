"""A frozen Hugging Face encoder that gives one vector a word: that of its first piece."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
import transformers
from transformers import AutoModel, AutoTokenizer

from projects.errors import UserError
from projects.progress import Progress, silent

MAX_PIECES = 512
BATCH_PIECES = 1024

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass(frozen=True)
class Window:
    """As many of a sentence's words as the encoder takes at once."""

    sentence: int
    first_word: int
    pieces: list[int]
    starts: list[int]


class Encoder:
    def __init__(self, name: str, device: torch.device | None = None) -> None:
        self.name = name
        self.device = device or best_device()
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True, trust_remote_code=False)
            self.model = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
        except Exception as error:  # the hub, its HTTP client and each model class raise their own
            cause = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
            raise UserError(
                f"The encoder “{name}” could not be downloaded or loaded. Check its name and the connection. ({cause})"
            ) from error
        self.model.to(self.device).eval()
        self.width: int = self.model.config.hidden_size
        probe = self.tokenizer(["a"], is_split_into_words=True)
        words = probe.word_ids()
        self._before = probe["input_ids"][: words.index(0)]
        self._after = probe["input_ids"][len(words) - words[::-1].index(0) :]
        limit = min(MAX_PIECES, self.tokenizer.model_max_length, self.model.config.max_position_embeddings)
        self._room = limit - len(self._before) - len(self._after)

    def _windows(self, number: int, words: Sequence[str]) -> Iterator[Window]:
        """A long sentence is encoded in parts, so that no word is cut off."""
        encoded = self.tokenizer(list(words), is_split_into_words=True, add_special_tokens=False)
        by_word: list[list[int]] = [[] for _ in words]
        for piece, word in zip(encoded["input_ids"], encoded.word_ids(), strict=True):
            by_word[word].append(piece)
        first, pieces, starts = 0, list[int](), list[int]()
        for index, own in enumerate(by_word):
            own = own[: self._room] or [self.tokenizer.unk_token_id]  # a tokenizer drops some characters altogether
            if len(pieces) + len(own) > self._room:
                yield Window(number, first, self._before + pieces + self._after, starts)
                first, pieces, starts = index, [], []
            starts.append(len(self._before) + len(pieces))
            pieces += own
        yield Window(number, first, self._before + pieces + self._after, starts)

    def _run(self, batch: Sequence[Window]) -> torch.Tensor:
        rows = [torch.tensor(window.pieces) for window in batch]
        pad = torch.nn.utils.rnn.pad_sequence
        pieces = pad(rows, batch_first=True, padding_value=self.tokenizer.pad_token_id or 0)
        mask = pad([torch.ones_like(row) for row in rows], batch_first=True)
        with torch.no_grad():
            output = self.model(input_ids=pieces.to(self.device), attention_mask=mask.to(self.device))
        vectors: torch.Tensor = output.last_hidden_state.to("cpu", torch.float16)
        return vectors

    def encode(self, sentences: Sequence[Sequence[str]], progress: Progress = silent) -> list[torch.Tensor]:
        """A words x width matrix for each sentence, in half precision. Batches hold windows of like length."""
        windows = [window for number, words in enumerate(sentences) for window in self._windows(number, words)]
        windows.sort(key=lambda window: -len(window.pieces))
        vectors = [torch.empty(len(words), self.width, dtype=torch.float16) for words in sentences]
        start, done, total = 0, 0, sum(len(window.pieces) for window in windows)
        while start < len(windows):
            progress("Encoding sentences", done, total)
            batch = windows[start : start + max(1, BATCH_PIECES // len(windows[start].pieces))]
            for window, rows in zip(batch, self._run(batch), strict=True):
                end = window.first_word + len(window.starts)
                vectors[window.sentence][window.first_word : end] = rows[window.starts]
                done += len(window.pieces)
            start += len(batch)
        return vectors
