"""Linear layers in 8-bit integers, for x86 CPUs.

torch's dynamic quantisation takes one scale for a whole batch. A sentence's vectors then depend on its neighbours, and
the few huge channels of BERT-like models leave no precision for the others. Here each token has its own scale, and each
channel is first centred and evened out, with the inverse folded into the weights.
"""

from collections.abc import Callable, Iterable

import torch
from torch import nn

WEIGHT_LEVELS = 63
"""Without VNNI, two products are summed in 16 bits, which weights of a full 8 bits would overflow."""
SAMPLE = (
    "Nobody knew how the ice could be broken , but the ferry left at 7 . "
    "Der Ausschuss hat gestern über einen neuen Vorschlag beraten , ohne Ergebnis . "
    "Včeraj smo dolgo govorili o tem , kaj bi bilo treba storiti . "
    "La città non aveva mai visto tanta neve (né tanto vento)! "
    "Они обсуждали этот вопрос весь вечер. «Ils ont fini par trouver une solution», dit-elle."
)
"""Model-written text that shows each channel's usual size. Random pieces would double the rounding error."""


class Linear(nn.Module):
    def __init__(self, original: nn.Linear, sample: torch.Tensor) -> None:
        super().__init__()
        centre, size, weight = sample.mean(0), sample.std(0), original.weight.detach()
        spread = ((size + 0.3 * size.mean()).clamp(min=1e-6) / weight.square().mean(0).sqrt().clamp(min=1e-3)).sqrt()
        bias = weight @ centre + (0 if original.bias is None else original.bias.detach())
        self.gain, self.offset = 1 / spread, -centre / spread
        self.scales = (weight * spread).abs().amax(1).clamp(min=1e-8) / WEIGHT_LEVELS
        levels = (weight * spread / self.scales[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.shifts = torch.stack([levels.sum(1) * self.scales, bias])
        """What a token's lowest value adds to each output, and the bias."""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        even = torch.addcmul(self.offset, inputs.reshape(-1, inputs.shape[-1]), self.gain)
        low = even.amin(1, keepdim=True)
        step = (even.amax(1, keepdim=True) - low).clamp_(min=1e-4).div_(255)
        levels = even.mul_(1 / step).add_(0.5 - low / step).to(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs.mul_(step).addmm_(torch.cat([low, torch.ones_like(low)], dim=1), self.shifts)
        return outputs.view(*inputs.shape[:-1], -1)


def quantise(blocks: Iterable[nn.Module], exercise: Callable[[], object]) -> None:
    """Replace the blocks' linear layers. `exercise` runs the model once, which shows what each layer is given."""
    places = [
        (parent, name, child)
        for block in blocks
        for parent in block.modules()
        for name, child in parent.named_children()
        if type(child) is nn.Linear
    ]
    samples: dict[nn.Module, torch.Tensor] = {}
    hooks = [
        child.register_forward_pre_hook(lambda module, inputs: samples.update({module: inputs[0].flatten(0, -2)}))
        for _, _, child in places
    ]
    with torch.no_grad():
        exercise()
        for hook in hooks:
            hook.remove()
        for parent, name, child in places:
            if len(samples.get(child, ())) > 1:  # a pooler sees one row a sentence, and costs nothing
                setattr(parent, name, Linear(child, samples.pop(child)))
