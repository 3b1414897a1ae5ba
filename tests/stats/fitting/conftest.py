import pytest

from tests.stats.fitting.world import World


@pytest.fixture(scope="session")
def checks():
    """Four judges of falling skill, the last of them a coin."""
    world = World()
    return world, world.fit(400)


@pytest.fixture(scope="session")
def pairs():
    """Comparisons with ties, telling lengths and telling confidence."""
    world = World(task="compare", ties=0.15, longer_wins=0.85, knows_when_wrong=True)
    world.skills = {"gpt": 0.85, "claude": 0.7, "llama": 0.55, "qwen": 0.5}
    return world, world.fit(400)


@pytest.fixture(scope="session")
def scores():
    """Harsh judges, who are noisiest on the rare low scores, and one who loves its own work."""
    world = World(task="score", authored=True, self_love=0.15, quorum=4, tolerance=0.25)
    return world, world.fit(500)
