#!/usr/bin/env python3
"""Holds a live contest on this machine, and prints the figures of docs/live-contests.md."""

import argparse
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PROBLEMS = [
    {"problem": "gemm", "types": ["f32"], "public": [512], "baseline": "openblas"},
    {"problem": "add", "types": ["f32"], "public": [128]},
]
POLL_S = 3  # As the page does.
REPEATS = 5


class Server:
    def __init__(self, url: str, language: str) -> None:
        self.address = urlsplit(url).netloc
        self.language = language

    def ask(self, path: str, headers: dict[str, str], body: bytes | None = None) -> bytes:
        connection = http.client.HTTPConnection(self.address)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            sys.exit(f"{path} gave {response.status}: {answer!r}")
        return answer

    def new_source(self, letter: str) -> bytes:
        """The problem's starter, made unlike all that was compiled before."""
        return self.ask(f"/kit/starters/{letter}.{self.language}", {}) + f"// {uuid.uuid4()}\n".encode()

    def upload(self, token: str, source: bytes) -> None:
        head = (
            f'--cut\r\nContent-Disposition: form-data; name="file"; filename="mine.{self.language}"\r\n\r\n'
        )
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "multipart/form-data; boundary=cut"}
        self.ask("/api/attempts", headers, head.encode() + source + b"\r\n--cut--\r\n")

    def await_attempts(self, token: str) -> list[dict[str, Any]]:
        while True:
            attempts: list[dict[str, Any]] = json.loads(
                self.ask("/api/attempts", {"Authorization": f"Bearer {token}"})
            )
            if all("verdict" in attempt for attempt in attempts):
                return attempts
            time.sleep(0.1)

    @contextmanager
    def watched_by(self, readers: int) -> Iterator[list[float]]:
        """Fetches the whole page as often as so many readers would, and collects the seconds for each."""
        seconds: list[float] = []
        done = threading.Event()

        def watch() -> None:
            while not done.wait(POLL_S / readers):
                start = time.monotonic()
                self.ask("/", {})
                seconds.append(time.monotonic() - start)

        with ThreadPoolExecutor(1) as pool:
            watcher = pool.submit(watch)
            try:
                yield seconds
            finally:
                done.set()
                watcher.result()


def measure_verdict(podium: str, folder: Path, server: Server, token: str, readers: int) -> None:
    judged, served, alone, watched = [], [], [], []
    for _ in range(REPEATS):
        file = folder / f"mine.{server.language}"
        file.write_bytes(server.new_source("A"))
        start = time.monotonic()
        subprocess.run(
            [podium, "judge", "--contest", ".", file.name], cwd=folder, check=True, capture_output=True
        )
        judged.append(time.monotonic() - start)

        start = time.monotonic()
        server.upload(token, server.new_source("A"))
        alone.append(server.await_attempts(token)[-1]["time_ms"])
        served.append(time.monotonic() - start)
        with server.watched_by(readers):
            server.upload(token, server.new_source("A"))
            watched.append(server.await_attempts(token)[-1]["time_ms"])
    median = statistics.median
    print(f"A GEMM's verdict came {median(served):.2f} s after its upload.")
    print(f"podium judge takes {median(judged):.2f} s.")
    for words, times in (("no reader", alone), (f"{readers} readers", watched)):
        print(f"With {words} it was timed at {median(times):.4g} ms ({min(times):.4g} to {max(times):.4g}).")


def measure_crowd(server: Server, tokens: list[str]) -> bool:
    sources = [server.new_source("B") for _ in tokens]
    start = time.monotonic()
    with ThreadPoolExecutor(len(tokens)) as pool:
        list(pool.map(server.upload, tokens, sources))
    print(f"{len(tokens)} uploads at once were acknowledged within {time.monotonic() - start:.2f} s.")
    with server.watched_by(len(tokens)) as seconds:
        verdicts = [[attempt["verdict"] for attempt in server.await_attempts(token)] for token in tokens]
    passed = verdicts.count(["passed"])
    print(f"{passed} teams had exactly one attempt, which passed, after {time.monotonic() - start:.0f} s.")
    cuts = statistics.quantiles(seconds, n=100)
    print(f"Meanwhile the board was fetched {len(seconds)} times.")
    print(f"It took {cuts[49] * 1e3:.1f} ms, and {cuts[98] * 1e3:.1f} ms at the 99th percentile.")
    return passed == len(tokens)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("podium", type=Path, help="the program")
    parser.add_argument("--teams", type=int, default=200)
    parser.add_argument("--language", choices=["c", "cu"], default="c")
    parser.add_argument("--threads", type=int, help="for the contest's limits")
    options = parser.parse_args()
    podium = str(options.podium.resolve())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        limits = {"sampling_s": 0.2} | ({"threads": options.threads} if options.threads else {})
        (folder / "contest.json").write_text(json.dumps({"problems": PROBLEMS, "limits": limits}))
        serve = [podium, "serve", name]
        tokens = [
            subprocess.check_output([*serve, "--add-team", f"team {number}"], text=True).strip()
            for number in range(options.teams + 1)
        ]
        with subprocess.Popen(
            [*serve, "--port", "0", "--no-sandbox"], stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                assert process.stdout is not None
                server = Server(process.stdout.readline().strip(), options.language)
                is_whole = measure_crowd(server, tokens[1:])
                measure_verdict(podium, folder, server, tokens[0], options.teams)
                return 0 if is_whole else 1
            finally:
                process.terminate()


if __name__ == "__main__":
    sys.exit(main())
