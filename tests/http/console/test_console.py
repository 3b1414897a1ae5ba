"""The console in a real browser, against the real service.

The tests of each view are gathered in this one module, so that both start once.
"""

from tests.http.console.views.batches import *  # noqa: F403
from tests.http.console.views.calibrations import *  # noqa: F403
from tests.http.console.views.history import *  # noqa: F403
from tests.http.console.views.judges import *  # noqa: F403
from tests.http.console.views.labelling import *  # noqa: F403
from tests.http.console.views.shell import *  # noqa: F403
from tests.http.console.views.trying import *  # noqa: F403
