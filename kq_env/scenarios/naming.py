"""Give every fighter in a game a name of its own. No team's names depend on what another drew, so none gives a clue."""

import re
import zlib
from collections.abc import Collection, Sequence


def random_team_names(dealt: Sequence[str], first: int, seats: int, stock: Sequence[str]) -> list[str]:
    """For a team whose first seat is `first`, of `seats` in all. Each seat has its own share of the `stock` of names.

    Without enough of those, a fighter is numbered by its seat, and "Monk 7's cat" follows Monk 7.
    """
    names: list[str] = []
    for index, name in enumerate(dealt):
        seat = first + index
        if len(stock) >= seats:
            share = stock[seat::seats]
            names.append(share[zlib.crc32(name.encode()) % len(share)])
        elif index and name.startswith(f"{dealt[index - 1]}'s "):
            names.append(names[-1] + name.removeprefix(dealt[index - 1]))
        else:
            names.append(f"{re.sub(' [0-9]+$', '', name)} {seat + 1}")
    return names


def given_team_names(given: Sequence[str], team: str, elsewhere: Collection[str]) -> list[str]:
    """A roster's own names. One that another team's roster may have too gains the team's colour."""
    return [f"{team.capitalize()} {name}" if name in elsewhere else name for name in given]


def distinct(names: Sequence[str]) -> list[str]:
    """Any name that is still repeated gains its seat's number. Empty seats stay empty."""
    unique: list[str] = []
    for seat, name in enumerate(names):
        while name and name in unique:
            name = f"{name} ({seat + 1})"
        unique.append(name)
    return unique
