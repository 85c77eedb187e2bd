"""Makes network.bf16. README.md has the commands."""

import argparse
import itertools
import multiprocessing
import os
import time
from pathlib import Path

_SHARD = 256  # examples


def _draw(images: list[Path], folder: Path, seed: int, seconds: float) -> None:
    import cv2
    from shards import write_shard
    from trials import examples

    cv2.setNumThreads(0)
    source, end = examples(images, seed), time.monotonic() + seconds
    for number in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
        write_shard(list(itertools.islice(source, _SHARD)), folder / f"{number:04}-{seed}.npz")


def draw(arguments: argparse.Namespace) -> None:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    images = sorted(path for path in arguments.images.rglob("*") if path.is_file())
    arguments.work.mkdir(exist_ok=True)
    jobs = [
        (images, arguments.work, arguments.seed + i, arguments.seconds) for i in range(arguments.processes)
    ]
    with multiprocessing.Pool(len(jobs)) as pool:
        pool.starmap(_draw, jobs)


def train(arguments: argparse.Namespace) -> None:
    import network
    import torch
    import training

    device = "cuda" if torch.cuda.is_available() else "cpu"
    layers = network.new_network().to(device)
    store = training.Store(arguments.work, arguments.examples, device)
    for progress in training.train(layers, store, arguments.seconds, 512):
        print(progress, flush=True)
        network.export(layers, Path(__file__).with_name("network.bf16"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    drawing = commands.add_parser("draw", help="add stripes to images, and try the treatments on them")
    drawing.add_argument("images", type=Path, help="a folder of images without stripes")
    drawing.add_argument("--processes", type=int, default=os.cpu_count())
    drawing.add_argument("--seed", type=int, default=0)
    training = commands.add_parser("train", help="fit the network to what has been drawn so far")
    training.add_argument("--examples", type=int, default=540000, help="the most to keep on the card")
    for command, action in ((drawing, draw), (training, train)):
        command.add_argument("work", type=Path, help="the folder of examples")
        command.add_argument("--seconds", type=float, default=1200)
        command.set_defaults(action=action)
    arguments = parser.parse_args()
    arguments.action(arguments)


if __name__ == "__main__":
    main()
