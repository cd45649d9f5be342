"""Trains one network on freshly rendered samples and writes models/NAME.weights.

python -m models.train reader --minutes 9
"""

import argparse
import os
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset

from .networks import build, export, load
from .optimiser import Optimiser
from .print_samples import LETTERS, MARKS, NO_VERDICT, liner_sample, scribe_sample
from .render.textures import Stock
from .samples import INPUT_SCALE, Sample, finder_sample, reader_sample, spotter_sample

SAMPLERS = {
    "finder": finder_sample,
    "spotter": spotter_sample,
    "reader": reader_sample,
    "checker": reader_sample,
    "liner": liner_sample,
    "scribe": scribe_sample,
}

Batch = tuple[Tensor, ...]

DEVICE = "cuda" if torch.cuda.device_count() else "cpu"
HAS_BFLOAT16 = DEVICE == "cuda" or torch.backends.cpu.get_cpu_capability() == "AVX512"
GPU_BATCH = {"finder": 96, "spotter": 128, "reader": 320, "checker": 192, "liner": 64, "scribe": 256}
REMEMBERED_BATCHES = 3000
HELD_OUT_BATCHES = 40
REPORT_SECONDS = 60


class Rendered(IterableDataset):
    def __init__(self, name: str, seed: int) -> None:
        self.name, self.seed = name, seed

    def __iter__(self) -> Iterator[Sample]:
        cv2.setNumThreads(0)
        rng = np.random.default_rng(
            [self.seed, list(SAMPLERS).index(self.name), torch.utils.data.get_worker_info().id]
        )
        stock, size = Stock(rng), GPU_BATCH[self.name] // (1 if DEVICE == "cuda" else 8)
        while True:
            samples = [SAMPLERS[self.name](rng, stock)]
            while sum(len(inputs) for inputs, _ in samples) < size:
                samples.append(SAMPLERS[self.name](rng, stock))
            inputs, targets = (np.concatenate(part)[:size] for part in zip(*samples, strict=True))
            yield inputs, targets


class Memory:
    """Recent samples, to draw batches from: a GPU learns faster than the processors can render."""

    def __init__(self, first: Batch) -> None:
        self.batch, self.added = len(first[0]), 0
        self.capacity = self.batch * REMEMBERED_BATCHES
        self.parts = [part.new_empty((self.capacity, *part.shape[1:]), device=DEVICE) for part in first]
        self.add(first)

    def add(self, batch: Batch) -> None:
        start = self.added % self.capacity
        for stored, part in zip(self.parts, batch, strict=True):
            stored[start : start + self.batch] = part
        self.added += self.batch

    def draw(self) -> list[Tensor]:
        chosen = torch.randint(min(self.added, self.capacity), (self.batch,), device=DEVICE)
        return [part[chosen] for part in self.parts]


def _mean_where(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / (mask.sum() + 1)


def _map_loss(output: Tensor, target: Tensor, flags: int) -> Tensor:
    """Plane 0 says where something is. There, the next planes are measures and the last `flags` are bits."""
    target = target.float()
    present, end = target[:, 0] > 0, target.shape[1] - flags
    presence = functional.binary_cross_entropy_with_logits(output[:, 0], present.float(), reduction="none")
    measures = functional.smooth_l1_loss(output[:, 1:end], target[:, 1:end], reduction="none", beta=0.05)
    bits = functional.binary_cross_entropy_with_logits(output[:, end:], target[:, end:], reduction="none")
    detail = measures.sum(1) + 0.3 * bits.sum(1)
    return 8 * _mean_where(presence, target[:, 0] >= 0) + _mean_where(detail, present)


def _scribe_loss(output: Tensor, target: Tensor) -> Tensor:
    """Each output column speaks for two steps of the strip: of the letter, its mark and its case."""
    steps = output[:, :, 0].unflatten(1, (2, -1)).permute(0, 2, 3, 1).flatten(2)
    letters, marks, case = steps.split([len(LETTERS), len(MARKS), 1], 1)
    wanted, allowed, mark, is_capital = target.long().unbind(1)
    shares = letters.log_softmax(1).gather(1, torch.stack([wanted.clamp(min=0), allowed], 1))
    missed = -torch.where(wanted == allowed, shares[:, 0], shares.logsumexp(1))
    mark_loss = functional.cross_entropy(marks, mark.clamp(min=0), reduction="none")
    case_loss = functional.binary_cross_entropy_with_logits(case[:, 0], is_capital.float(), reduction="none")
    details = _mean_where(mark_loss, mark != NO_VERDICT) + 0.3 * _mean_where(
        case_loss, is_capital != NO_VERDICT
    )
    return 5 * _mean_where(missed, wanted != NO_VERDICT) + details


def as_images(inputs: Tensor) -> Tensor:
    return (inputs[:, None].float() / INPUT_SCALE).contiguous(memory_format=torch.channels_last)


def loss_of(name: str, network: nn.Module, inputs: Tensor, target: Tensor) -> Tensor:
    with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16, cache_enabled=False):
        output = network(as_images(inputs)).float()
    if SAMPLERS[name] is reader_sample:
        return functional.cross_entropy(output[:, :, 0], target)
    if name == "scribe":
        return _scribe_loss(output, target)
    return _map_loss(output, target, flags=2 if name == "spotter" else 0)


def replayed_on_gpu(step: Callable[[], None]) -> Callable[[], None]:
    """Records the step once: for networks this small, launching the kernels costs more than running them."""
    warm_up = torch.cuda.Stream()
    warm_up.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(warm_up):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def render_in_background(name: str, seed: int, workers: int) -> queue.Queue:
    batches = iter(DataLoader(Rendered(name, seed), batch_size=None, num_workers=workers, collate_fn=tuple))
    ready: queue.Queue = queue.Queue(64)

    def fetch() -> None:
        try:
            for batch in batches:
                ready.put(tuple(map(torch.from_numpy, batch)))
        except Exception:
            # Otherwise training would wait for ever for the next batch.
            os.kill(os.getpid(), signal.SIGINT)
            raise

    threading.Thread(target=fetch, daemon=True).start()
    return ready


class Learner:
    """A network and what trains it."""

    def __init__(self, name: str, network: nn.Sequential, memory: Memory) -> None:
        self._name, self._network, self._memory = name, network, memory
        self._batch = memory.draw()
        self._rate, self._recent_loss = torch.zeros((), device=DEVICE), torch.zeros((), device=DEVICE)
        self._optimiser = Optimiser(network, self._rate)
        self._step = replayed_on_gpu(self._descend) if DEVICE == "cuda" else self._descend
        self.steps = 0

    def _descend(self) -> None:
        loss = loss_of(self._name, self._network, *self._batch)
        self._optimiser.descend(loss)
        self._recent_loss.lerp_(loss.detach(), 0.01)

    def learn(self, rate: float) -> None:
        for slot, part in zip(self._batch, self._memory.draw(), strict=True):
            slot.copy_(part)
        self.steps += 1
        self._rate.fill_(rate * min(self.steps / 300, 1))
        self._step()

    @torch.no_grad()
    def report(self, held_out: list[Batch]) -> str:
        """A loss that is higher on the held-out batches means that samples are reused too often."""
        self._network.eval()
        losses = [
            loss_of(self._name, self._network, *(part.to(DEVICE) for part in batch)) for batch in held_out
        ]
        self._network.train()
        return f"steps {self.steps} loss {self._recent_loss:.4f} held out {torch.stack(losses).mean():.4f}"


def train(args: argparse.Namespace) -> None:
    start, name = time.monotonic(), args.network
    fresh = render_in_background(name, args.seed, args.workers)
    torch.manual_seed(args.seed)
    torch.backends.cudnn.benchmark = True
    network = build(name).to(DEVICE, memory_format=torch.channels_last)
    weights, memory = args.output / f"{name}.weights", Memory(fresh.get())
    if args.resume:
        load(network, weights, as_images(memory.draw()[0]))
    learner = Learner(name, network, memory)
    held_out = [fresh.get() for _ in range(HELD_OUT_BATCHES)]

    def save() -> None:
        print(name, f"samples {memory.added}", learner.report(held_out), flush=True)
        export(network, weights)

    saved = start
    while (progress := (time.monotonic() - start) / (60 * args.minutes)) < 1:
        # Wait for the renderers rather than learn the same samples by heart.
        while learner.steps * memory.batch > args.reuse * memory.added or (
            DEVICE == "cuda" and not fresh.empty()
        ):
            memory.add(fresh.get())
        learner.learn(args.rate * min(1, 1.3 * (1 - progress)))
        if time.monotonic() - saved > REPORT_SECONDS:
            saved = time.monotonic()
            save()
    save()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=list(SAMPLERS))
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="rendering processes")
    parser.add_argument("--rate", type=float, default=3e-3, help="peak learning rate")
    parser.add_argument("--reuse", type=float, default=12, help="times that a sample is learnt, at most")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--resume", action="store_true", help="go on from the weights in the output folder")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent)
    train(parser.parse_args())


if __name__ == "__main__":
    main()
