"""A class on one laptop: 30 real sessions on loopback, against a server that this script starts.

Run as `python -m tests.benchmarks.load`. In each round everyone opens an EM run and plays it to its end, pausing,
stepping and stepping back on the way; six also run a GA or EDSM in a second tab. Then all leave.
"""

import argparse
import asyncio
import random
import tempfile
import time

import numpy as np
import psutil

from tests.benchmarks.sessions import Session
from tests.browser.driver import running_server

OTHER_TABS = [
    "topics?seed=1",
    "topics?seed=2",
    "topics?method=stat-ga",
    "machine?words=splice",
    "machine?words=hnf4",
    "machine?words=sequences",
]
ROUND_LIMIT = 600
LINGER = 75
"""Seconds to wait after the last round; the server keeps a closed session for 60 in case it comes back."""


def em_address(student):
    return f"em?example=crp&variant={('oops', 'oops2', 'oops3')[student % 3]}&seed={student}&speed=4"


async def play(url, address, rng=None, latencies=None):
    """Play a run to its end and return the session. With `rng`, click something every two to five seconds."""
    await asyncio.sleep(rng.uniform(0, 10) if rng else 0)
    async with Session(url, address) as session:
        while "Replay" not in session.buttons:
            await asyncio.sleep(rng.uniform(2, 5) if rng else 0.2)
            if "Pause" in session.buttons:
                label = "Pause" if rng and rng.random() < 0.4 else None
            else:
                label = (
                    rng.choice([name for name in ("Play", "Play", "Step", "Back") if name in session.buttons])
                    if rng
                    else "Play"
                )
            if label and "Replay" not in session.buttons:
                seconds = await session.click(label)
                if latencies is not None:
                    latencies.append(seconds)
        return session


def outcome(session):
    return session.step, session.pictures


async def main(students, rounds):
    addresses = [em_address(student) for student in range(students)] + OTHER_TABS
    with tempfile.TemporaryDirectory() as folder, running_server(folder) as server:
        process, peak = psutil.Process(server.pid), 0

        def megabytes():
            return process.memory_info().rss / 1e6

        alone = [await play(server.url, address.replace("&speed=4", "") + "&speed=inf") for address in addresses]
        print(f"After each run was played alone: {megabytes():.0f} MB", flush=True)
        for number in range(1, rounds + 1):
            latencies, started = [], time.perf_counter()
            everyone = asyncio.gather(
                *(play(server.url, address, random.Random(f"{number}{address}"), latencies) for address in addresses)
            )
            while not everyone.done():
                assert time.perf_counter() - started < ROUND_LIMIT, "the round did not end in time"
                peak = max(peak, megabytes())
                await asyncio.sleep(0.5)
            sessions = everyone.result()
            differing = [a.query for a, b in zip(alone, sessions, strict=True) if outcome(a) != outcome(b)]
            median, high = np.percentile(latencies, (50, 95))
            print(
                f"Round {number}: {time.perf_counter() - started:.0f} s, {len(latencies)} clicks answered in "
                f"{median:.2f} s (median), "
                f"{high:.2f} s (95%), {max(latencies):.2f} s (slowest); "
                f"{sum(len(s.errors) for s in sessions)} errors; "
                f"{len(sessions) - len(differing)} of {len(sessions)} results as when alone; "
                f"{megabytes():.0f} MB, peak {peak:.0f} MB",
                flush=True,
            )
            assert not differing, differing
        await asyncio.sleep(LINGER)
        print(f"{LINGER} s after all left: {megabytes():.0f} MB; {server.log.read_text().count('File ')} logged faults")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=3)
    asyncio.run(main(**vars(parser.parse_args())))
