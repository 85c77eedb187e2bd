"""A run as text."""

from .run import Row, Run, label


def _figure(number: float) -> str:
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.3g}"


def _cells(row: Row) -> dict[str, str]:
    return {
        "case": row.case,
        "who": row.who,
        "device": label(row.device, row.threads),
        "memory": row.memory,
        "frames": str(row.frames) if row.frames > 1 else "",
        "ms": _figure(row.ms),
        "floor": _figure(row.floor_ms) if row.floor_ms else "",
        "check": row.check,
        "ratios": "; ".join(f"{name} {_figure(ratio)}" for name, ratio in row.ratios.items()),
    }


def render(run: Run) -> str:
    rows = [_cells(row) for row in run.rows]
    columns = [name for name in rows[0] if any(row[name] for row in rows)] if rows else []
    widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in columns}
    lines = [
        "  ".join(row[name].ljust(widths[name]) for name in columns).rstrip()
        for row in ([{name: name for name in columns}, *rows] if rows else [])
    ]
    lines += [f"missing: {what}: {why}" for what, why in run.missing.items()]
    lines += [f"FAILED: {what}: {why}" for what, why in run.failed.items()]
    return "\n".join(f"  {line}" for line in lines)
