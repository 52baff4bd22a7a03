"""What every process that plays a user's bot does first."""

import multiprocessing
import os
import threading
from typing import Any


def settle_worker() -> None:
    os.dup2(2, 1)  # what a bot prints must not mix with the results
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    os._exit(1)
