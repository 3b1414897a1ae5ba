from venire._engine.cache.memory import Memory


def test_the_least_recently_used_entry_makes_room():
    memory = Memory(max_bytes=3000)
    for key in "ab":
        memory.put(key, bytes(1000), now=1)
    memory.get("a", stored_after=0)

    memory.put("c", bytes(1000), now=1)

    assert [key for key in "abc" if memory.get(key, stored_after=0)] == ["a", "c"]


def test_an_entry_too_large_to_hold_leaves_the_others_alone():
    memory = Memory(max_bytes=3000)
    memory.put("small", b"x", now=1)

    memory.put("large", bytes(3000), now=1)

    assert [key for key in ("small", "large") if memory.get(key, stored_after=0)] == ["small"]


def test_replacing_and_discarding_give_the_bytes_back():
    memory = Memory(max_bytes=3000)
    for size in (1000, 10):
        memory.put("a", bytes(size), now=1)
    memory.discard("a")

    assert memory.bytes_held == 0


def test_an_entry_stored_too_long_ago_is_a_miss():
    memory = Memory(max_bytes=3000)
    memory.put("a", b"x", now=1)

    assert memory.get("a", stored_after=2) is None
