"""ELMo (Peters et al., 2018), from the options.json and weights.hdf5 in which its models are published."""

import json
from collections.abc import Sequence
from pathlib import Path

import h5py
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from detection.mice.arrays import Floats
from detection.mice.encoders import names
from detection.mice.encoders.hardware import Batcher
from projects.progress import Progress, silent

# A word is its UTF-8 bytes, and these five further characters.
SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING = range(256, 261)
BATCH_WORDS = {"cpu": 2_048, "cuda": 16_384}

States = dict[tuple[int, int], tuple[torch.Tensor, torch.Tensor]]
"""Each LSTM's memory and output, by direction and layer."""


class Elmo:
    def __init__(self, options: Path, weights: Path, device: torch.device) -> None:
        self.device, self.batcher = device, Batcher(BATCH_WORDS[device.type])
        self._weights: dict[str, torch.Tensor] = {}
        try:
            settings = json.loads(options.read_bytes())
            self._cnn, self._lstm = settings["char_cnn"], settings["lstm"]
            with h5py.File(weights) as file:
                file.visititems(self._keep)
            self.layers([["a"]])
        except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise names.unavailable(str(options.parent), error) from error

    def _keep(self, name: str, node: h5py.HLObject) -> None:
        if isinstance(node, h5py.Dataset):
            self._weights[name] = torch.as_tensor(node[...], dtype=torch.float32, device=self.device)

    def _affine(self, inputs: torch.Tensor, group: str, name: str) -> torch.Tensor:
        return inputs @ self._weights[f"{group}/W_{name}"] + self._weights[f"{group}/b_{name}"]

    def _embed(self, words: Sequence[Sequence[int]]) -> torch.Tensor:
        size = self._cnn["max_characters_per_token"]
        rows = [[WORD_START, *word[: size - 2], WORD_END, *[PADDING] * size][:size] for word in words]
        characters = self._weights["char_embed"][torch.tensor(rows, device=self.device)].transpose(1, 2)
        filtered = [
            functional.conv1d(
                characters, self._weights[f"CNN/W_cnn_{n}"][0].permute(2, 1, 0), self._weights[f"CNN/b_cnn_{n}"]
            ).amax(2)
            for n in range(len(self._cnn["filters"]))
        ]
        vectors = {"relu": torch.relu, "tanh": torch.tanh}[self._cnn["activation"]](torch.cat(filtered, dim=1))
        for group in (f"CNN_high_{n}" for n in range(self._cnn.get("n_highway") or 0)):
            gate = self._affine(vectors, group, "carry").sigmoid()
            vectors = torch.lerp(vectors, self._affine(vectors, group, "transform").relu(), gate)
        return self._affine(vectors, "CNN_proj", "proj") if "CNN_proj/W_proj" in self._weights else vectors

    def _recur(self, inputs: torch.Tensor, key: tuple[int, int], states: States) -> torch.Tensor:
        """TensorFlow's LSTM, which torch's cannot stand in for: it clips its memory and its projected output."""
        group = "RNN_{}/RNN/MultiRNNCell/Cell{}/LSTMCell".format(*key)
        from_input, from_output = self._weights[f"{group}/W_0"].tensor_split([inputs.shape[2]])
        projection = self._weights.get(f"{group}/W_P_0")
        cell_clip, output_clip = (self._lstm.get(name) or torch.inf for name in ("cell_clip", "proj_clip"))
        blank = inputs.new_zeros(len(inputs), self._lstm["dim"]), inputs.new_zeros(len(inputs), len(from_output))
        (memory, output), outputs = states.get(key, blank), []
        for step in (inputs @ from_input + self._weights[f"{group}/B"]).unbind(1):
            admit, news, keep, emit = (step + output @ from_output).chunk(4, dim=1)
            memory = ((keep + 1).sigmoid() * memory + admit.sigmoid() * news.tanh()).clamp(-cell_clip, cell_clip)
            output = emit.sigmoid() * memory.tanh()
            output = output if projection is None else (output @ projection).clamp(-output_clip, output_clip)
            outputs.append(output)
        states[key] = memory, output
        return torch.stack(outputs, dim=1)

    def layers(self, sentences: Sequence[Sequence[str]], states: States | None = None) -> list[torch.Tensor]:
        """Layers x words x width for each sentence. `states` carries on from one single sentence to the next."""
        states = {} if states is None else states
        marked = [[[SENTENCE_START], *(list(word.encode()) for word in each), [SENTENCE_END]] for each in sentences]
        lengths = [len(each) for each in marked]
        embedded = self._embed([word for each in marked for word in each]).split(lengths)
        directions = []
        for direction, flip in enumerate([[], [0]]):
            stack = [pad_sequence([each.flip(flip) for each in embedded], batch_first=True)]
            for layer in range(self._lstm.get("n_layers", 1)):
                skipped = stack[-1] if layer and self._lstm.get("use_skip_connections") else 0
                stack.append(self._recur(stack[-1], (direction, layer), states) + skipped)
            rows = torch.stack(stack, dim=2)
            directions.append([row[1 : length - 1].flip(flip) for row, length in zip(rows, lengths, strict=True)])
        return [torch.cat(both, dim=2).transpose(0, 1) for both in zip(*directions, strict=True)]

    def encode(self, sentences: Sequence[Sequence[str]], progress: Progress = silent) -> list[Floats]:
        """The mean of the layers. Each sentence starts from a blank state, so its neighbours do not matter."""
        vectors: dict[int, Floats] = {}

        def work(batch: Sequence[int]) -> None:
            progress("Encoding", len(vectors), len(sentences))
            for number, layers in zip(batch, self.layers([sentences[n] for n in batch]), strict=True):
                vectors[number] = layers.mean(0).half().cpu().numpy()

        self.batcher.run(range(len(sentences)), lambda number: len(sentences[number]) + 2, work)
        return [vectors[number] for number in range(len(sentences))]
