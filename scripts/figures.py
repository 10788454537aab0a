#!/usr/bin/env python3
"""Fills the tables of the given pages with figures from results/. `scripts/publish` calls it.

A table is written by hand, under a comment that marks it. Its right-aligned columns are filled:

    <!-- figures: vendors gemm best ratio
    Sustained = sustained 4096
    -->
    | Type | 1024 | Sustained |
    |---|--:|--:|
    | f32 | 2.11 | 3.55 |

A cell is described by the words of the comment's first line, of its row's first cell and of its column's
heading. A line `LABEL = WORDS` replaces a label's own words. Each word names one of FIGURES, of which the
last counts, or narrows the records: a folder or file of results/, a problem, type, variant, NAME=VALUE,
mode or shape, or the n of a square one.
Without a mode it is `cold`. A record with `data`, `batch` or `vectors` counts only if a word names
that, as `data=relu` does, or for `worst-kind`. A cell is empty if no such record passed.
"""

import json
import math
import re
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Figure = Callable[[list[Record]], str]

MODES = {"cold", "warm", "sustained", "host"}
TABLE = re.compile(r"^(<!-- figures:(.*?)-->\n)((?:\|[^\n]*\n)*)", re.MULTILINE | re.DOTALL)


def number(value: float) -> str:
    """Three digits, as Podium's reports have."""
    return f"{value:.{max(0, math.ceil(math.log10(99.95 / abs(value))))}f}" if value else "0"


def percent(share: float) -> str:
    return f"{round(100 * share)}%"


def of_one(figure: Callable[[Record], str]) -> Figure:
    def of_records(records: list[Record]) -> str:
        if len(records) > 1:
            raise ValueError(f"{len(records)} records match")
        return figure(records[0])

    return of_records


def ratio_with_interval(record: Record) -> str:
    interval = ", ".join(map(number, record.get("vendor_ratio_interval", [])))
    return number(record["vendor_ratio"]) + (f" [{interval}]" if interval else "")


def lowest_ratio(records: list[Record]) -> str:
    worst = min(records, key=lambda record: record["vendor_ratio"])
    return f"{number(worst['vendor_ratio'])} at {worst['shape']} {worst.get('op', 'nn')}"


def worst_kind(records: list[Record]) -> str:
    worst = min(records, key=lambda record: record["vendor_ratio"])
    return f"{number(worst['vendor_ratio'])}, {worst.get('data', 'uniform')}"


def f64_peak_s(record: Record) -> float:
    return float(record["flops"] / record["machine"]["peak_flops"]["f64_tensor"])


FIGURES: dict[str, Figure] = {
    "µs": of_one(lambda r: number(r["median_s"] * 1e6)),
    "ms": of_one(lambda r: number(r["median_s"] * 1e3)),
    "fastest-ms": lambda records: number(min(r["median_s"] for r in records) * 1e3),
    "TFLOP/s": of_one(lambda r: number(r["flops"] / r["median_s"] / 1e12)),
    "GB/s": of_one(lambda r: number(r["bytes"] / r["median_s"] / 1e9)),
    "copy-GB/s": lambda records: number(records[0]["machine"]["copy_bytes_per_s"] / 1e9),
    "share-of-copy": of_one(lambda r: percent(r["bytes"] / r["median_s"] / r["machine"]["copy_bytes_per_s"])),
    "members": of_one(lambda r: str(r["batch"])),
    "route": of_one(lambda r: f"`{r['route']}`"),
    "error": of_one(lambda r: number(r["error"])),
    "true-error": of_one(lambda r: number(r["true_error"])),
    "speedup": of_one(lambda r: number(r["speedup"])),
    "extra-time": of_one(lambda r: percent(1 / r["speedup"] - 1)),
    "ratio": of_one(lambda r: number(r["vendor_ratio"])),
    "ratio-interval": of_one(ratio_with_interval),
    "mean-ratio": lambda records: number(statistics.geometric_mean(r["vendor_ratio"] for r in records)),
    "lowest-ratio": lowest_ratio,
    "worst-kind": worst_kind,
    "share-at-peak": of_one(lambda r: percent(f64_peak_s(r) / r["median_s"])),
    "rest-per-column": of_one(lambda r: number((r["median_s"] - f64_peak_s(r)) / int(r["shape"]) * 1e6)),
}


def read_records(results: Path) -> list[Record]:
    """Each gets its run's `machine`, the `words` that select it, and the `traits` among those that must."""
    records = []
    for path in sorted(results.glob("*/*.json")):
        run = json.loads(path.read_text(encoding="utf-8"))
        for record in run["records"]:
            words = {path.parent.name, path.stem, record.get("mode", "cold")}
            words |= {f"{name}={value}" for name, value in record.get("defines", {}).items()}
            words |= {record[field] for field in ("problem", "dtype", "variant", "shape")}
            extents = set(record["shape"].split("x"))
            words |= extents if len(extents) == 1 else set()
            traits = {f"{field}={record[field]}" for field in ("data", "batch", "vectors") if field in record}
            records.append(record | {"machine": run["machine"], "words": words | traits, "traits": traits})
    return records


def cell(words: list[str], records: list[Record]) -> str:
    figures = [FIGURES[word] for word in words if word in FIGURES]
    wanted = set(words) - FIGURES.keys()
    known = MODES.union(*(record["words"] for record in records))
    unknown = sorted(word for word in wanted - known if not word[0].isdigit())
    wanted |= set() if wanted & MODES else {"cold"}
    chosen = [r for r in records if wanted <= r["words"] and r["verdict"] == "passed"]
    chosen = [r for r in chosen if r["traits"] <= wanted or "worst-kind" in words]
    try:
        if unknown:
            raise ValueError(f"no run has {', '.join(unknown)}")
        if not figures:
            raise ValueError("it names no figure")
        return figures[-1](chosen) if chosen else ""
    except KeyError as missing:
        raise ValueError(f"the cell '{' '.join(words)}': its record has no {missing}") from None
    except ValueError as fault:
        raise ValueError(f"the cell '{' '.join(words)}': {fault}") from None


def fill_table(marker: str, table: str, records: list[Record]) -> str:
    common, *lines = marker.strip().splitlines()
    meanings = {label.strip(): words for label, _, words in (line.rpartition(" = ") for line in lines)}

    def words_of(label: str) -> list[str]:
        return re.sub(r"\]\(.*?\)|[\[`,]", " ", meanings.get(label, label)).split()

    rows = [[text.strip() for text in re.split(r"(?<!\\)\|", line)[1:-1]] for line in table.splitlines()]
    if len(rows) < 3 or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError(f"'{common}' is not followed by a table with rows of one length")
    headings, rules, *body = rows
    columns = [i for i, rule in enumerate(rules) if i > 0 and rule.endswith(":")]
    for row in body:
        for i in columns:
            row[i] = cell(common.split() + words_of(row[0]) + words_of(headings[i]), records)
    if not any(row[i] for row in body for i in columns):
        raise ValueError(f"results/ has nothing for '{common}'")
    return "".join(table.splitlines(keepends=True)[:2] + [f"| {' | '.join(row)} |\n" for row in body])


def main() -> None:
    records = read_records(Path(__file__).resolve().parent.parent / "results")
    for page in map(Path, sys.argv[1:]):
        old = page.read_text(encoding="utf-8")
        try:
            new = TABLE.sub(lambda match: match[1] + fill_table(match[2], match[3], records), old)
        except ValueError as fault:
            sys.exit(f"podium: {page.name}: {fault}")
        if new != old:
            page.write_text(new, encoding="utf-8")


if __name__ == "__main__":
    main()
