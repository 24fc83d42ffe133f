"""A Redis database key by key, as JSON. DUMP will not do: Redis and Valkey refuse each other's."""

import json
from base64 import b64decode, b64encode

from tests.support.topologies import ask

_READ = {
    "string": ("GET",),
    "list": ("LRANGE", 0, -1),
    "hash": ("HGETALL",),
    "zset": ("ZRANGE", 0, -1, "WITHSCORES"),
}
_WRITE = {"string": "SET", "list": "RPUSH", "hash": "HSET", "zset": "ZADD"}


def write_dump(server, path):
    """One key to a line, with its values in base64 in the order that its command takes them."""
    lines = []
    for key in sorted(ask(server, "KEYS", "*")):
        kind = ask(server, "TYPE", key).decode()
        command, *arguments = _READ[kind]
        reply = ask(server, command, key, *arguments)
        values = [reply] if kind == "string" else reply[::-1] if kind == "zset" else reply
        line = {"key": key.decode(), "type": kind, "ttl_ms": ask(server, "PTTL", key)}
        lines.append(json.dumps(line | {"values": [b64encode(v).decode() for v in values]}))
    path.write_text("\n".join(lines) + "\n")


def load_dump(server, path):
    for line in map(json.loads, path.read_text().splitlines()):
        ask(server, _WRITE[line["type"]], line["key"], *map(b64decode, line["values"]))
        if line["ttl_ms"] > 0:
            ask(server, "PEXPIRE", line["key"], line["ttl_ms"])
