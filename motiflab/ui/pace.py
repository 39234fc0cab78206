"""How often a session may draw a frame. The more sessions are playing, the rarer, so that clicks stay quick."""

import threading
import time

FASTEST = 0.075
"""Seconds between frames for a session that plays alone."""
_SECONDS_PER_PLAYER = 0.05
_FORGET_AFTER = 5.0

_lock = threading.Lock()
_last_seen: dict[int, float] = {}


def interval(player: int) -> float:
    """Count this player as active, and return its seconds between frames. These change only by factors of two."""
    now = time.monotonic()
    with _lock:
        _last_seen[player] = now
        for stale in [key for key, seen in _last_seen.items() if now - seen > _FORGET_AFTER]:
            del _last_seen[stale]
        wanted = _SECONDS_PER_PLAYER * (len(_last_seen) - 1)
    seconds = FASTEST
    while seconds < wanted and 2 * seconds < _FORGET_AFTER:
        seconds *= 2
    return seconds


def leave(player: int) -> None:
    with _lock:
        _last_seen.pop(player, None)
