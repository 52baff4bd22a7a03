"""Which saved games still stand. A game is found by its bots' identities and conduct, so a changed bot finds none."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kq_agents.league.entrants import Entrant
from kq_agents.league.fixtures import Fixture, Played, Terms, is_sealed, play_fixture, player
from kq_agents.league.folder import GAMES, load_played
from kq_agents.match import Match
from kq_agents.protocol.remote import is_outage

log = logging.getLogger("killquest")


def conduct(entrant: Entrant, terms: Terms, opponent: str, games: int, attempt: str) -> str:
    """What an identity misses, such as weights in another file: a hash of every declaration in some trial games.

    A trial would show a remote bot the same maps at every sitting. So its `version` is taken at its word, and without
    one it counts as the same bot only until this `attempt` at the league is finished.
    """
    if entrant.identity.remote:
        return "" if entrant.identity.version else attempt
    if is_sealed(entrant):
        return ""
    bot, hashed = player(entrant.spec, terms), hashlib.sha256()
    match = Match(bot, opponent, terms.scenario, terms.seed)
    for result in match.play(range(games), watch=lambda _, actions: hashed.update(actions.tobytes())):
        hashed.update(repr(result._replace(forfeits=("", ""))).encode())  # a reason may quote a time or an address
    bot.close()  # so that it brings no memory of the trial to the league
    return hashed.hexdigest()


def reusable(folder: Path, fixtures: Sequence[Fixture]) -> dict[str, Played]:
    """The saved games that stand, by their fixtures' keys."""
    saved = [(fixture, load_played(folder, fixture)) for fixture in fixtures]
    kept = {fixture.key: played for fixture, played in saved if played and _forfeits_stand(fixture, played)}
    if (folder / GAMES).exists():
        _announce(fixtures, kept)
    return kept


def _forfeits_stand(fixture: Fixture, played: Played) -> bool:
    """A fault too rare to show in the trial may have been mended since, or have been the machine's."""
    forfeited = [result for result in played.results if any(result.forfeits)]
    if fixture.remote:
        return not any(is_outage(reason) for result in forfeited for reason in result.forfeits)
    if not forfeited:
        return True
    first = forfeited[0]
    (again,) = play_fixture(fixture._replace(numbers=range(first.number, first.number + 1))).results
    return again._replace(forfeits=first.forfeits) == first


def _announce(fixtures: Sequence[Fixture], kept: dict[str, Played]) -> None:
    wanted, reused = Counter[tuple[Entrant, Entrant]](), Counter[tuple[Entrant, Entrant]]()
    for fixture in fixtures:
        wanted[fixture.a, fixture.b] += len(fixture.numbers)
        reused[fixture.a, fixture.b] += len(fixture.numbers) * (fixture.key in kept)
    log.warning("Reusing %d of the league's %d games.", reused.total(), wanted.total())
    for (a, b), games in (+reused).items():
        doubt = " (a remote bot is taken to be unchanged)" * (a.identity.remote or b.identity.remote)
        log.warning("  %s v %s: %d of %d%s", a.name, b.name, games, wanted[a, b], doubt)
    if reused.total() < wanted.total():
        log.warning("The rest are new, or cannot be shown to be of these rules and bots as they are now.")
