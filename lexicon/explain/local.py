"""A transformers model on this machine: a chat model, or a sequence-to-sequence one."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from detection.mice.encoders import hardware
from lexicon.explain.backend import Prompt
from projects.errors import UserError

BATCH_PIECES = {"cpu": 2_048, "cuda": 16_384}

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Local:
    batch = 16

    def __init__(self, name: str, *, exact: bool = False) -> None:
        """`exact` keeps the weights in fp32, for training."""
        self.name, self.device = name, hardware.device_named("")
        dtype = (
            torch.bfloat16
            if self.device.type == "cuda" and hardware.has_bf16(self.device) and not exact
            else torch.float32
        )
        try:
            self.chats = not AutoConfig.from_pretrained(name, trust_remote_code=False).is_encoder_decoder
            kind = AutoModelForCausalLM if self.chats else AutoModelForSeq2SeqLM
            model: Any = kind.from_pretrained(name, dtype=dtype, trust_remote_code=False)
            side = "left" if self.chats else "right"
            self.tokenizer = AutoTokenizer.from_pretrained(name, padding_side=side, trust_remote_code=False)
        except Exception as error:  # the hub, its HTTP client and each model class raise their own
            cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
            raise UserError(f"The model “{name}” could not be downloaded or loaded. ({cause})") from error
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self.model = model.to(self.device).eval()
        self._batcher = hardware.Batcher(BATCH_PIECES[self.device.type])

    def pieces(self, prompt: Prompt) -> list[int]:
        if not self.tokenizer.chat_template:
            return list(self.tokenizer(f"{prompt}\n" if self.chats else str(prompt))["input_ids"])
        text = self.tokenizer.apply_chat_template(
            prompt.messages(), add_generation_prompt=True, tokenize=False, enable_thinking=False
        )
        return list(self.tokenizer(text, add_special_tokens=False)["input_ids"])

    def complete(self, prompts: Sequence[Prompt], max_tokens: int) -> list[str]:
        rows, answers = [self.pieces(each) for each in prompts], [""] * len(prompts)
        room = getattr(self.model.config, "max_position_embeddings", None) if self.chats else None
        if room and max(map(len, rows), default=0) + max_tokens > room:
            raise UserError(f"The prompt is too long for “{self.name}”. Use fewer shots, or another model.")

        def work(batch: Sequence[int]) -> None:
            given = self.tokenizer.pad({"input_ids": [rows[n] for n in batch]}, return_tensors="pt").to(self.device)
            written = self.model.generate(**given, max_new_tokens=max_tokens, do_sample=False, num_beams=1)
            new = written[:, given["input_ids"].shape[1] :] if self.chats else written
            for number, text in zip(batch, self.tokenizer.batch_decode(new, skip_special_tokens=True), strict=True):
                answers[number] = text.strip()

        self._batcher.run(range(len(rows)), lambda number: len(rows[number]) + max_tokens, work)
        return answers


load = lru_cache(maxsize=2)(Local)
