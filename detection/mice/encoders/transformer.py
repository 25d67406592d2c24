"""A Hugging Face encoder that gives one vector a word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
import transformers
from torch import nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from detection.mice.arrays import Floats
from detection.mice.encoders import int8, names
from detection.mice.encoders.hardware import Batcher
from projects.errors import UserError
from projects.progress import Progress, silent

MAX_PIECES = 512
BATCH_PIECES = {"cpu": 512, "cuda": 32_768}
MIDDLE = 5 / 6
"""The share of the layers that serve. Those above specialise in the pre-training task."""

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class Window:
    """As many of a sentence's words as the encoder takes at once."""

    sentence: int
    first_word: int
    pieces: list[int]
    edges: list[int]
    """Where each word's pieces start, and where the last one's end."""

    def __len__(self) -> int:
        return len(self.pieces)


class Transformer:
    def __init__(self, name: str, device: torch.device, *, middle: bool) -> None:
        """A word is the mean of its pieces in a middle layer or else, as in the MICE paper, its first in the last."""
        self.name, self.device, self.middle = name, device, middle
        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            if config.is_encoder_decoder:
                raise ValueError("it is a sequence-to-sequence model")
            if middle:
                config.num_hidden_layers = max(1, round(MIDDLE * config.num_hidden_layers))
                if getattr(config, "layer_types", None):
                    config.layer_types = config.layer_types[: config.num_hidden_layers]
            self.tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True, trust_remote_code=False)
            self.model = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, trust_remote_code=False)
            probe = self.tokenizer(["a"], is_split_into_words=True)
            words = probe.word_ids()
        except Exception as error:  # the hub, its HTTP client and each model class raise their own
            raise names.unavailable(name, error) from error
        self.model.to(device).eval().requires_grad_(False)
        self.batcher = Batcher(BATCH_PIECES[device.type])
        self._before = probe["input_ids"][: words.index(0)]
        self._after = probe["input_ids"][len(words) - words[::-1].index(0) :]
        positions = getattr(config, "max_position_embeddings", MAX_PIECES + 2) - 2  # RoBERTa's first two are unused
        self._room = min(MAX_PIECES, self.tokenizer.model_max_length, positions) - len(self._before + self._after)

    def layers(self) -> list[nn.Module]:
        for module in self.model.modules():
            if isinstance(module, nn.ModuleList) and len(module) == self.model.config.num_hidden_layers:
                return list(module)
        raise UserError(f"The layers of “{self.name}” share their weights, so it cannot be tuned in part.")

    def lower_precision(self, precision: str, blocks: Sequence[nn.Module] = ()) -> None:
        """For int8, `blocks` can name the only parts to convert."""
        if precision == "bf16":
            self.model.to(torch.bfloat16)
        elif precision == "int8":
            sample = next(self.windows([int8.SAMPLE.split()]))
            int8.quantise(blocks or [self.model], lambda: self.run([sample]))

    def windows(self, sentences: Sequence[Sequence[str]]) -> Iterator[Window]:
        """A long sentence is encoded in parts, so that no word is cut off."""
        encoded = self.tokenizer([list(each) for each in sentences], is_split_into_words=True, add_special_tokens=False)
        unknown = [self.tokenizer.unk_token_id or 0]  # a tokenizer drops some characters altogether
        for number, words in enumerate(sentences):
            by_word: list[list[int]] = [[] for _ in words]
            for piece, word in zip(encoded["input_ids"][number], encoded.word_ids(number), strict=True):
                by_word[word].append(piece)
            by_word = [own[: self._room] or unknown for own in by_word]
            first, size = 0, 0
            for index, own in enumerate(by_word):
                if size + len(own) > self._room:
                    yield self._window(number, first, by_word[first:index])
                    first, size = index, 0
                size += len(own)
            yield self._window(number, first, by_word[first:])

    def _window(self, sentence: int, first_word: int, words: list[list[int]]) -> Window:
        pieces = self._before + [piece for own in words for piece in own] + self._after
        return Window(sentence, first_word, pieces, list(accumulate(map(len, words), initial=len(self._before))))

    def run(self, batch: Sequence[Window]) -> torch.Tensor:
        """Windows x words x width, padded with zeros."""
        pieces = np.full((len(batch), max(map(len, batch))), self.tokenizer.pad_token_id or 0)
        starts, ends = np.zeros((2, len(batch), max(len(window.edges) for window in batch) - 1, 1), dtype=np.int64)
        for row, window in enumerate(batch):
            pieces[row, : len(window)] = window.pieces
            starts[row, : len(window.edges) - 1, 0] = window.edges[:-1]
            ends[row, : len(window.edges) - 1, 0] = window.edges[1:]
        ids, first, end, lengths = (
            torch.as_tensor(each, device=self.device) for each in (pieces, starts, ends, [[len(w)] for w in batch])
        )
        places = torch.arange(ids.shape[1], device=self.device)
        states = self.model(input_ids=ids, attention_mask=(places < lengths).long()).last_hidden_state
        own = ((places >= first) & (places < (end if self.middle else end.minimum(first + 1)))).float()
        words: torch.Tensor = own / own.sum(2, keepdim=True).clamp(min=1) @ states.float()
        return words

    def encode(self, sentences: Sequence[Sequence[str]], progress: Progress = silent) -> list[Floats]:
        """A words x width matrix for each sentence, in half precision."""
        windows, done = list(self.windows(sentences)), 0
        total, width = sum(map(len, windows)), self.model.config.hidden_size
        vectors: list[Floats] = [np.empty((len(words), width), dtype=np.float16) for words in sentences]

        def work(batch: Sequence[Window]) -> None:
            nonlocal done
            progress("Encoding", done, total)
            for window, rows in zip(batch, self.run(batch).half().cpu().numpy(), strict=True):
                count = len(window.edges) - 1
                vectors[window.sentence][window.first_word : window.first_word + count] = rows[:count]
                done += len(window)

        with torch.no_grad():
            self.batcher.run(windows, len, work)
        return vectors
