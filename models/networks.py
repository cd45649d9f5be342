"""The networks, each a plain chain of convolutions, and the file format that ocr/ loads."""

import copy
import struct
from pathlib import Path
from typing import BinaryIO

import torch
from torch import Tensor, nn
from torch.nn import functional

from .print_samples import LETTERS, MARKS

Pair = tuple[int, int]  # height, width
LANES = 16  # ocr/net/convolution.cpp computes output channels in groups of this many
LINEAR, RELU, RESIDUAL = range(3)


class Layer(nn.Module):
    def __init__(
        self,
        channels: Pair,
        kernel: Pair = (3, 3),
        stride: Pair = (1, 1),
        dilation: Pair = (1, 1),
        kind: int = RELU,
    ) -> None:
        super().__init__()
        self.kind = kind
        self.padding = (
            (0, 0) if kernel == stride else tuple(dilation[i] * (kernel[i] - 1) // 2 for i in (0, 1))
        )
        self.conv = nn.Conv2d(*channels, kernel, stride, self.padding, dilation, bias=kind == LINEAR)
        self.norm = nn.Identity() if kind == LINEAR else nn.BatchNorm2d(channels[1])

    def forward(self, x: Tensor) -> Tensor:
        y = self.norm(self.conv(x))
        if self.kind == LINEAR:
            return y
        return x + y.relu() if self.kind == RESIDUAL else y.relu()

    def serialise(self) -> bytes:
        conv = self.conv if self.kind == LINEAR else nn.utils.fuse_conv_bn_eval(self.conv, self.norm)
        spare = -conv.out_channels % LANES
        weights = functional.pad(conv.weight.detach().permute(2, 3, 1, 0), (0, spare))
        bias = functional.pad(conv.bias.detach(), (0, spare))
        shape = (*weights.shape, *conv.stride, *conv.dilation, *self.padding, self.kind)
        return struct.pack("<11i", *shape) + torch.cat([weights.flatten(), bias]).numpy().tobytes()

    def deserialise(self, file: BinaryIO, typical: Tensor) -> None:
        """The file has normalisation folded in, so it is set up again to leave a typical input unchanged."""
        shape, used = struct.unpack("<11i", file.read(44))[:4], self.conv.out_channels
        size = 4 * shape[3] * (shape[0] * shape[1] * shape[2] + 1)
        values = torch.frombuffer(bytearray(file.read(size)), dtype=torch.float32).to(typical.device)
        self.conv.weight.copy_(values[: -shape[3]].view(shape).permute(3, 2, 0, 1)[:used])
        bias = values[-shape[3] :][:used]
        if self.kind == LINEAR:
            self.conv.bias.copy_(bias)
            return
        variance, mean = torch.var_mean(self.conv(typical), (0, 2, 3))
        self.norm.weight.copy_((variance + self.norm.eps).sqrt())
        self.norm.bias.copy_(mean + bias)


def _residual(channels: int, dilation: Pair = (1, 1), kernel: Pair = (3, 3)) -> Layer:
    return Layer((channels, channels), kernel, dilation=dilation, kind=RESIDUAL)


def build(name: str) -> nn.Sequential:
    half = (2, 2)
    if name == "reader":
        return nn.Sequential(
            Layer((1, 32), (6, 6), half),
            Layer((32, 48), stride=half),
            Layer((48, 96), stride=half),
            Layer((96, 160), (3, 2), (3, 2)),
            *(_residual(160, (1, reach), (1, 3)) for reach in (1, 2)),
            _residual(160, kernel=(1, 1)),
            Layer((160, 39), (1, 1), kind=LINEAR),
        )
    if name == "checker":
        return nn.Sequential(
            Layer((1, 32), (4, 4), half),
            _residual(32),
            Layer((32, 64), stride=half),
            _residual(64),
            Layer((64, 128), (6, 4), (6, 4)),
            _residual(128, kernel=(1, 3)),
            _residual(128, kernel=(1, 3)),
            _residual(128, kernel=(1, 1)),
            Layer((128, 39), (1, 1), kind=LINEAR),
        )
    if name == "scribe":
        return nn.Sequential(
            Layer((1, 16), (4, 4), half),
            Layer((16, 48), stride=half),
            _residual(48),
            Layer((48, 128), (6, 1), (6, 1)),
            *(_residual(128, (1, reach), (1, 3)) for reach in (1, 2, 4)),
            _residual(128, kernel=(1, 1)),
            Layer((128, 2 * (len(LETTERS) + len(MARKS) + 1)), (1, 1), kind=LINEAR),
        )
    stem = [Layer((1, 16), (5, 5), half), Layer((16, 32), stride=half)]
    if name == "finder":
        body = [Layer((32, 32), stride=half), *(_residual(32, (d, d)) for d in (1, 2, 3))]
    else:
        body = [_residual(32, dilation) for dilation in ((1, 1), (1, 2), (2, 4), (1, 1))]
    head = Layer((32, {"finder": 4, "spotter": 8, "liner": 6}[name]), (1, 1), kind=LINEAR)
    return nn.Sequential(*stem, *body, _residual(32, kernel=(1, 1)), head)


def export(network: nn.Sequential, path: Path) -> None:
    """Writes the layout that models/README.md describes, with batch normalisation folded in."""
    layers = [layer.serialise() for layer in copy.deepcopy(network).cpu().eval()]
    path.write_bytes(struct.pack("<i", len(layers)) + b"".join(layers))


@torch.no_grad()
def load(network: nn.Sequential, path: Path, typical: Tensor) -> None:
    with path.open("rb") as file:
        file.read(4)
        for layer in network:
            layer.deserialise(file, typical)
            typical = layer(typical)
