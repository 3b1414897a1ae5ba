import gc

from hypothesis import settings

from venire._cli.process import collect_garbage_seldom

# A test must pass or fail by the code alone, not by the draw or by a busy machine.
settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")
collect_garbage_seldom()


def pytest_collection_finish():
    """Every library is imported by now, and each full collection would scan them all."""
    gc.freeze()
