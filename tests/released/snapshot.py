"""Redis's contents as JSON, which any version of Redis or Valkey can load, at any date."""

_BYTES = "latin-1"  # one character for each byte
_YEAR_SECONDS = 365 * 24 * 3600
_READ = {
    b"string": lambda client, key: [client.get(key)],
    b"list": lambda client, key: client.lrange(key, 0, -1),
    b"set": lambda client, key: sorted(client.smembers(key)),
    b"hash": lambda client, key: [part for pair in client.hgetall(key).items() for part in pair],
    b"zset": lambda client, key: [
        part
        for member, score in client.zrange(key, 0, -1, withscores=True, score_cast_func=bytes)
        for part in (score, member)
    ],
}
_WRITE = {b"string": "SET", b"list": "RPUSH", b"set": "SADD", b"hash": "HSET", b"zset": "ZADD"}


def take_snapshot(client):
    """Return the commands that write each lasting key again."""
    commands = []
    for key in sorted(client.keys()):
        if not 0 <= client.ttl(key) < _YEAR_SECONDS:
            kind = client.type(key)
            parts = [key, *_READ[kind](client, key)]
            commands.append([_WRITE[kind], *(part.decode(_BYTES) for part in parts)])
    return commands


def restore_snapshot(snapshot, data_folder):
    """Write it where the private Redis keeps its data, as an append-only file."""
    lines = []
    for command in snapshot:
        lines.append(f"*{len(command)}\r\n")
        lines += [f"${len(part)}\r\n{part}\r\n" for part in command]
    (data_folder / "redis").mkdir(parents=True)
    (data_folder / "redis/appendonly.aof").write_bytes("".join(lines).encode(_BYTES))
