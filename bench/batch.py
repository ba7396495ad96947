"""Measure capy batch: how it scales, its memory, and what NATS costs. Linux only.

usage: batch.py CAPY NATS_SERVER
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SHORT = "sum(i * i for i in range(n % 20))"
BUSY = "t = 0\nfor i in range(n % 2 + 200_000): t += i * i % 7"
SLEEP = "import time; time.sleep({})"


class Usage(NamedTuple):
    seconds: float
    cpu: float
    peak_mib: float


def write_jobs(path: Path, code: str, count: int) -> Path:
    with path.open("w") as file:
        for n in range(count):
            file.write(json.dumps({"id": n, "code": code, "inputs": {"n": n}}) + "\n")
    return path


def peak_mib(pid: int) -> float:
    """Read the high-water mark, since getrusage would count the parent's memory too."""
    for line in Path(f"/proc/{pid}/status").read_text().splitlines():
        if line.startswith("VmHWM"):
            return int(line.split()[1]) / 1024
    return 0


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run(capy: str, jobs: Path, *flags: str) -> Usage:
    began, peak = time.monotonic(), 0.0
    command = [capy, "batch", "-q", str(jobs), *flags]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        peak = max(peak, peak_mib(process.pid))
        time.sleep(0.005)
    usage = Usage(time.monotonic() - began, cpu_seconds(process.pid), peak)
    if process.wait():
        sys.exit(f"{command} failed")
    return usage


def start_server(binary: str, store: Path) -> tuple[subprocess.Popen[bytes], str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [binary, "-js", "-a", "127.0.0.1", "-p", str(port), "-sd", str(store)]
    server = subprocess.Popen(command, stderr=subprocess.PIPE)
    assert server.stderr is not None
    next(line for line in server.stderr if b"Server is ready" in line)
    return server, f"--nats=nats://127.0.0.1:{port}"


def measure_nats(capy: str, binary: str, folder: Path, busy: Path) -> None:
    server, url = start_server(binary, folder / "store")
    workers: list[subprocess.Popen[bytes]] = []
    try:
        times = []
        for _ in range(2):
            workers.append(subprocess.Popen([capy, "worker", url, "--workers=1"]))
            times.append(min(run(capy, busy, url).seconds for _ in range(3)))
        print(f"two worker processes against one: {times[0] / times[1]:.2f}x")
        slow = write_jobs(folder / "slow", SLEEP.format(0.03), 400)
        medium = write_jobs(folder / "medium", SLEEP.format(0.001), 10_000)
        loads = [
            ("short", folder / "million", 1_000_000),
            ("1 ms", medium, 10_000),
            ("30 ms", slow, 400),
        ]
        for name, jobs, count in loads:
            pids = [server.pid, *(worker.pid for worker in workers)]
            before = [cpu_seconds(pid) for pid in pids]
            usage = run(capy, jobs, url)
            used = [cpu_seconds(pid) - cpu for pid, cpu in zip(pids, before)]
            local = run(capy, jobs, "--workers=2")
            print(
                f"{name} jobs, CPU µs each: submitter {usage.cpu / count * 1e6:.1f},",
                f"server {used[0] / count * 1e6:.1f},",
                f"workers {sum(used[1:]) / count * 1e6:.1f},",
                f"in process {local.cpu / count * 1e6:.1f};",
                f"submitter's peak {usage.peak_mib:.0f} MiB",
            )
    finally:
        for process in [*workers, server]:
            process.terminate()
            process.wait()


def main(capy: str, server: str, folder: Path) -> None:
    busy = write_jobs(folder / "busy", BUSY, 200)
    pairs = [[run(capy, busy, f"--workers={n}") for n in (1, 2)] for _ in range(3)]
    one, two = (min(usage.seconds for usage in column) for column in zip(*pairs))
    print(f"two workers against one: {one / two:.2f}x")
    few = run(capy, write_jobs(folder / "few", SHORT, 100_000))
    many = run(capy, write_jobs(folder / "million", SHORT, 1_000_000))
    print(
        f"peak memory: {few.peak_mib:.1f} MiB for 100,000 jobs,",
        f"{many.peak_mib:.1f} MiB for a million, at {1e6 / many.seconds:,.0f} jobs/s",
    )
    measure_nats(capy, server, folder, busy)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], Path(scratch))
