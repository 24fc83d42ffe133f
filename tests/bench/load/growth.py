"""The phases that set us beside ourselves: with longer games, more games and more time."""

import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

from redis import Redis

from tests.bench.load import sides
from tests.bench.load.comparison import GAME_ACTIONS, TABLES
from tests.bench.load.meter import resident_bytes
from whodunnit_server.store.keys import shard_of

WATCHERS = 5000
HEARTBEAT_SECONDS = 10


def age(_pace):
    """Actions from event 20 and from event 2,000, in turns, in games that nobody tries to win."""
    endless, tables, stretch = {"games": ["cluedo"], "rounds": 1000}, 10, 200
    with sides.ours() as side, side.generator(**endless) as old:
        old.order("open", tables=tables, spread=0)
        old.order("advance", position=2000)
        samples = {"young": [], "old": []}
        for turn in range(1, 4):
            with side.generator(**endless) as young:
                young.order("open", tables=tables, spread=0)
                young.order("advance", position=20)
                samples["young"].append(young.sample("advance", position=20 + stretch))
                samples["old"].append(old.sample("advance", position=2000 + turn * stretch))
    return {name: sides.figures(taken) for name, taken in samples.items()}


def crowd(pace):
    """Two clusters in turns. Every game has two seats with a stream each, and all are played."""
    details = {"seats": 2, "connections": 200, "rounds": 1000}
    with ExitStack() as stack:
        loads = {}
        for name, games in {"few": 1000, "many": 10_000}.items():
            side = stack.enter_context(sides.ours())
            loads[name] = stack.enter_context(side.generator(**details))
            loads[name].order("open", tables=games, spread=0)
            loads[name].order("stagger")
        # A whole heartbeat each, so that those of the waiting games count in full.
        seconds = HEARTBEAT_SECONDS * max(round(pace), 1)
        return {name: load.play(seconds) for name, load in loads.items()}


def idle(_pace):
    """Games in which nobody moves: unwatched, then with a connection and a stream for each seat."""
    games = WATCHERS // sides.SEATS
    with sides.ours() as side, side.generator() as load:
        orchestrator, cores = side.pids["orchestrator"], {"empty": _cores(side, 5)}
        with side.generator(connections=sides.SEATS) as creator:
            creator.order("create", tables=games)
        cores["unwatched"] = _cores(side, 5)
        before = resident_bytes(orchestrator)
        load.order("create", tables=games)
        connected = resident_bytes(orchestrator)
        load.order("watch")
        cores["watched"] = _cores(side, HEARTBEAT_SECONDS)
        watching = resident_bytes(orchestrator)
        load.play(1)
        return {
            "games": games,
            "watchers": WATCHERS,
            "cores": cores,
            "resident_bytes": {name: resident_bytes(pid) for name, pid in side.pids.items()},
            "bytes_per_watcher": (watching - before) / WATCHERS,
            "bytes_per_stream": (watching - connected) / WATCHERS,
        }


def _cores(side, seconds):
    before = sum(side.cpu().values())
    sleep(seconds)
    return (sum(side.cpu().values()) - before) / seconds


def store(_pace):
    """What Redis holds for games of every age, and how their commands spread over it."""
    with sides.ours() as side, side.generator() as load, Redis.from_url(side.redis_url) as redis:
        load.order("open", tables=TABLES // 2, spread=GAME_ACTIONS)
        redis.config_set("slowlog-max-len", 1_000_000)
        redis.config_set("slowlog-log-slower-than", 0)
        actions = load.play(3)["actions"]
        redis.config_set("slowlog-log-slower-than", -1)
        touched = Counter()
        for entry in redis.slowlog_get(-1):
            words = entry["command"].split(b" ")
            # A commit is the one script that names a log and a shelf.
            if words[0] == b"EVALSHA" and b":log:" in words[4] and b":public:" in entry["command"]:
                touched["commits"] += 1
                touched.update({word.decode() for word in words if word.startswith(b"whodunnit:")})
        commits = touched.pop("commits")
        if commits < actions:
            raise sides.BenchError(f"Redis saw {commits} commits of {actions} actions.")
        busiest, count = touched.most_common(1)[0]
        sizes = Counter()
        for kind in ("head", "log", "receipts"):
            for key in redis.scan_iter(f"whodunnit:*:{kind}:*", count=1000):
                sizes[key.rpartition(b":")[2]] += redis.memory_usage(key, samples=0)
        return {
            "games": len(sizes),
            "mean_bytes": sizes.total() / len(sizes),
            "largest_bytes": max(sizes.values()),
            "shards": len({shard_of(name) for name in touched}),
            "busiest_name": busiest,
            "busiest_share": count / commits,
        }


def memory(pace):
    """Each minute's resident bytes. Finished games expire soon, or Redis would rightly grow."""
    with sides.ours(game_ttl_seconds=60) as side, side.generator() as load:
        load.order("open", tables=TABLES, spread=0)
        minutes, played = [], 0
        for _ in range(10):
            actions = load.play(60 * pace)["actions"]
            played += actions
            minutes.append({name: resident_bytes(pid) for name, pid in side.pids.items()})
            print(f"{actions} actions:", {k: v >> 20 for k, v in minutes[-1].items()}, flush=True)
        totals = [sum(minute.values()) for minute in minutes]
        return {
            "actions": played,
            "minutes": minutes,
            "settled_bytes": totals[2],
            "end_bytes": totals[-1],
        }


def start(_pace):
    """Median seconds, with compiled modules cached as after an ordinary install."""
    commands = {
        "python": [sys.executable, "-c", "pass"],
        "help": [Path(sys.executable).with_name("whodunnit"), "--help"],
    }
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    times = {name: [] for name in commands}
    for _ in range(21):
        for name, command in commands.items():
            started = perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
            times[name].append(perf_counter() - started)
    return {name: median(taken) for name, taken in times.items()}
