"""The command line of bench/run."""

import argparse
import dataclasses
import json
import os
import sys
import time
from pathlib import Path

import gpuimg

from workloads import (
    automatic,
    bilingual,
    blurred,
    choice,
    defaults,
    digital,
    disk,
    documents,
    gabor,
    growth,
    kinds,
    languages,
    micrographs,
    network,
    overhead,
    photos,
    searchable,
    shapes,
    shelf,
    sizes,
    stack,
    startup,
    tables,
    thin,
    training,
    turned,
    variables,
    volume,
)

from . import hardware, table
from .ratios import add_ratios
from .run import PEERS, Run, Settings

WORKLOADS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        disk,
        gabor,
        turned,
        thin,
        defaults,
        sizes,
        stack,
        automatic,
        micrographs,
        kinds,
        photos,
        blurred,
        shapes,
        network,
        volume,
        bilingual,
        languages,
        variables,
        documents,
        tables,
        searchable,
        digital,
        shelf,
        growth,
        training,
        overhead,
        choice,
        startup,
    )
}


def _names(text: str) -> list[str]:
    return text.split(",")


def _count(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _counts(text: str) -> list[int]:
    return sorted({hardware.cores() if part == "all" else _count(part) for part in _names(text)})


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Times gpuimg beside every peer that it finds, checking each result first.",
        epilog="The exit status is 1 after an error or a wrong result; a missing peer is neither.",
    )
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help=f"any of {', '.join(WORKLOADS)} (all)")
    add("--data", type=Path, default=os.environ.get("GPUIMG_TEST_DATA"), help="(GPUIMG_TEST_DATA)")
    add("--devices", type=_names, metavar="ID,...", help="such as cpu,cuda:0,auto (every listed device)")
    add("--threads", type=_counts, metavar="N,...", help="CPU threads (all; Canny's workloads add fewer)")
    add("--without", type=_names, default=[], metavar="PEER,...", help=f"leave out any of {', '.join(PEERS)}")
    add("--seconds", type=float, default=0.06, help="the least time to sample each figure (%(default)s)")
    add("--pages", type=_count, default=527, help="of volume, searchable and shelf (%(default)s)")
    add("--slices", type=_count, default=500, help="of stack, at 2000^2 (%(default)s)")
    add("--engine", default="auto", help="of OCR: auto, fast or tesseract (%(default)s)")
    add("--lines", type=Path, metavar="FOLDER", help="of training: images of lines, with .gt.txt files")
    add("--sides", type=_counts, default=[64 << i for i in range(8)], metavar="N,...", help="of choice")
    add("--command", default="gpuimg", help="the gpuimg program to time (%(default)s)")
    add("--json", type=Path, metavar="FILE", help="write the JSON here, rather than after the tables")
    return parser


def _refuse_unknown(parser: argparse.ArgumentParser, kind: str, given: list[str], known: list[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        parser.error(f"there is no {kind} {unknown[0]!r}; choose from {', '.join(known)}")


def main() -> int:
    parser = _parser()
    options = vars(parser.parse_args())
    names, json_path = options.pop("workloads") or list(WORKLOADS), options.pop("json")
    _refuse_unknown(parser, "workload", names, list(WORKLOADS))
    _refuse_unknown(parser, "peer", options["without"], list(PEERS))
    try:
        devices = gpuimg.devices()
    except (gpuimg.LibraryNotFoundError, gpuimg.Error) as error:
        parser.exit(1, f"{error}\n")
    ids = [device.id for device in devices]
    options["devices"] = [f"{name}:0" if f"{name}:0" in ids else name for name in options["devices"] or ids]
    _refuse_unknown(parser, "device", options["devices"], [*ids, "auto"])

    machine = hardware.describe(devices)
    print(hardware.summary(machine), flush=True)
    results = []
    for name in names:
        run, start = Run(Settings(**options)), time.perf_counter()
        with run.attempt(name):
            WORKLOADS[name].measure(run)
        add_ratios(run.rows, devices)
        seconds = time.perf_counter() - start
        print(f"\n{name} ({seconds:.0f} s): {WORKLOADS[name].__doc__}\n{table.render(run)}", flush=True)
        results.append((name, seconds, run))
        if json_path is not None:  # after each workload, so that a run which is cut short keeps its figures
            json_path.write_text(_as_json(machine, results))
    if json_path is None:
        sys.stdout.write("\n" + _as_json(machine, results))
    return int(any(run.failed for _, _, run in results))


def _as_json(machine: dict[str, object], results: list[tuple[str, float, Run]]) -> str:
    workloads = {
        name: {
            "seconds": seconds,
            "rows": [dataclasses.asdict(row) for row in run.rows],
            "missing": run.missing,
            "failed": run.failed,
        }
        for name, seconds, run in results
    }
    return json.dumps({"machine": machine, "workloads": workloads}, indent=1) + "\n"
