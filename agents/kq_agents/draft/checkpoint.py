"""Keep a search's best team on disk as it goes, so that however it ends, no more than a generation is lost."""

import contextlib
from pathlib import Path

from kq_env.errors import KillQuestError
from kq_env.handler.rosters import save_roster
from kq_env.rulesets.killquest.roster import Roster
from kq_env.scenarios.files import check_writable


class Checkpoint:
    """`best` is the latest team, and `saved` says whether the file holds it."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        check_writable(path)
        self.path, self._overwrite = path, overwrite
        self.best: Roster | None = None
        self.saved = False

    def save(self, roster: Roster) -> None:
        self.best, self.saved = roster, False
        save_roster(roster, self.path, self._overwrite)
        self.saved = self._overwrite = True

    def try_to_save(self, roster: Roster) -> None:
        """A disk that is full now need not stop the search: there may be room by the end."""
        with contextlib.suppress(KillQuestError):
            self.save(roster)
