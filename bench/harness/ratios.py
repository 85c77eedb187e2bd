"""Sets each of our figures against those that it can be compared with."""

import gpuimg

from .run import OURS, Row, label


def _is_rival(ours: Row, peer: Row, rows: list[Row]) -> bool:
    memory = "host" if ours.memory == "pinned" else ours.memory
    if peer.who == OURS or (peer.case, peer.memory) != (ours.case, memory):
        return False
    if peer.device != "cpu":
        return ours.device != "cpu"
    if ours.device == "cpu":
        return peer.threads in (None, ours.threads)
    return (peer.threads or 0) == max(row.threads or 0 for row in rows if row.who == peer.who)


def _is_cuda_twin(ours: Row, other: Row, names: dict[str, str]) -> bool:
    return (
        other.who == OURS
        and ours.device.startswith("opencl")
        and other.device.startswith("cuda")
        and (other.case, other.memory, other.frames) == (ours.case, ours.memory, ours.frames)
        and (names[other.device] in names[ours.device] or names[ours.device] in names[other.device])
    )


def add_ratios(rows: list[Row], devices: list[gpuimg.Device]) -> None:
    names = {device.id: device.name for device in devices}
    for row in rows:
        if row.floor_ms:
            row.ratios["time / floor"] = row.ms / row.floor_ms
        for other in rows if row.who == OURS else []:
            if _is_rival(row, other, rows):
                row.ratios[f"speed / {label(other.who, other.threads)}"] = other.ms / row.ms
            elif _is_cuda_twin(row, other, names):
                row.ratios[f"time / {other.device}"] = row.ms / other.ms
