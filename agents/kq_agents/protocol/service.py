"""Everything that the protocol does, as methods from JSON to JSON. HTTP and JSON lines only carry the messages."""

import functools
import logging
import random
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from kq_agents.protocol import messages
from kq_agents.protocol.descriptions import dealt_line_up, describe_bot, line_up_of
from kq_agents.protocol.hosting import HostedMatch, Lobby, Refusal
from kq_agents.protocol.lending import LentBot
from kq_agents.protocol.messages import PROTOCOL
from kq_agents.protocol.situation import Situation
from kq_env.api.bots import LEVELS, BotSpec, bot_names, load_bot, split_level
from kq_env.api.tasks import find_task
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.errors import KillQuestError, unknown
from kq_env.interchange.objective import briefing_of
from kq_env.interchange.shapes import FieldError, conform
from kq_env.replay import Replay, save_replay
from kq_env.rulesets import get_ruleset, ruleset_names
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios import Scenario, load_roster, load_scenario, shipped
from kq_env.scenarios.files import MAX_BYTES, Source

log = logging.getLogger("killquest")

_NEW_MATCH, _TURN = map(TypeAdapter[Any], (messages.NewMatch, messages.Turn))


class Limits(NamedTuple):
    matches: int = 1000
    idle_seconds: float = 1800
    request_bytes: int = MAX_BYTES
    request_seconds: float = 10  # for its head to arrive, and again for its body


class Service:
    """The JSON protocol in process: each method is one operation, from plain data to plain data.

    Args:
        bots: Your own bots by name, offered before the installed ones. A client can name nothing else.
        scenarios: Your own scenarios by name, likewise. A task's opponent and seat are its matches' defaults.
        limits: On open matches, idle time and requests.
        seed: Makes the series of hosted matches repeatable.
        replays: A folder in which to save each finished match.
        compiled: False runs the rules as plain Python, for a debugger.
    """

    def __init__(
        self,
        bots: Mapping[str, BotSpec] | None = None,
        scenarios: Mapping[str, Source | Scenario] | None = None,
        *,
        limits: Limits = Limits(),  # noqa: B008
        seed: int | None = None,
        replays: Source | None = None,
        compiled: bool = True,
    ) -> None:
        self.limits, self._replays, self._compiled = limits, replays, compiled
        self._bots = {name: LentBot(name, load_bot(spec)) for name, spec in (bots or {}).items()}
        self._own_bots = set(self._bots)
        self._tasks = {name: find_task(source) for name, source in (scenarios or {}).items()}
        self._bot_names = list(dict.fromkeys([*self._bots, "hunter", *bot_names()]))
        self._scenario_names = list(dict.fromkeys([*self._tasks, "skirmish", *shipped("scenario")]))
        self._seeds = random.SystemRandom() if seed is None else random.Random(seed)
        self._lobby = Lobby(limits.matches, limits.idle_seconds)
        if replays is not None:
            try:
                Path(replays).mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise KillQuestError(f"{replays}: cannot hold replays: {error.strerror}") from None

    def bots(self) -> messages.BotList:
        """List the bots."""
        rulesets = list(map(get_ruleset, ruleset_names()))
        entries: list[Any] = [
            {
                "name": name,
                "rulesets": [each.name for each in rulesets if self._bot(name).plays(each)],
                **({} if name in self._own_bots else describe_bot(name)),
            }
            for name in self._bot_names
        ]
        return {"protocol": PROTOCOL, "bots": entries, "levels": list(LEVELS)}

    def scenarios(self) -> messages.ScenarioList:
        """List the scenarios that can be hosted."""
        entries: list[Any] = []
        for name in self._scenario_names:
            scenario = self._scenario(name)
            mission = {"objective": briefing_of(scenario.spec), "defender": scenario.spec.objective.defender}
            entries.append(
                {
                    "name": name,
                    "about": scenario.spec.about,
                    "ruleset": scenario.ruleset.name,
                    "title": scenario.ruleset.title,
                    "teams": list(scenario.teams),
                    "rosters": list(_rosters_for(scenario)),
                    "line_ups": _line_ups(scenario),
                    **{key: value for key, value in mission.items() if value},
                }
            )
        return {"protocol": PROTOCOL, "scenarios": entries}

    def ruleset(self, ruleset: str) -> messages.RulesetEntry:
        """Give a ruleset's names, and its hints for new players."""
        rules = get_ruleset(_listed("ruleset", ruleset, ruleset_names(), 404))
        return {
            "protocol": PROTOCOL,
            "name": rules.name,
            "title": rules.title,
            "version": rules.version,
            "steps": list(rules.steps),
            "actions": list(rules.actions.names),
            "floors": list(rules.floors),
            "events": [kind.name for kind in rules.events],
            "hints": dict(rules.hints),
        }

    def decide(self, bot: str, question: Any) -> messages.Decision:
        """Ask a bot for a team's declarations, in a game that you run yourself."""
        lent = self._chosen_bot(bot, 404)
        situation = Situation(question, self._compiled)
        _check_plays(lent, situation.team.ruleset)
        return situation.decision(lent)

    def observe(self, question: Any) -> messages.Tensors:
        """Turn a view into a policy file's three inputs, for a game that runs the file itself."""
        return Situation(question, self._compiled).tensors()

    def start(self, request: Any) -> messages.MatchState:
        """Start a match, which we run, against a bot."""
        wanted = conform(_NEW_MATCH, request)
        name = _listed("scenario", wanted.get("scenario", self._scenario_names[0]), self._scenario_names)
        task = self._tasks.get(name) or find_task(name)
        scenario, usual = task.scenario, task.opponent or self._bot_names[0]
        if isinstance(usual, Mapping):
            (usual,) = self._seeds.choices(list(usual), list(usual.values()))
        lent = self._chosen_bot(wanted.get("bot", str(usual)))
        seat = str(task.options.get("team", scenario.teams[0]))
        team = scenario.teams.index(_listed("team", wanted.get("team", seat), scenario.teams))
        _check_plays(lent, scenario.ruleset)
        if "roster" in wanted:
            scenario = _fielding(scenario, team, _listed("roster", wanted["roster"], _rosters_for(scenario)))
        seed = self._seeds.randrange(HELD_OUT_SEEDS)
        match = HostedMatch(scenario, team, lent, (name, lent.name), seed, self._compiled, wanted.get("explain", False))
        self._lobby.admit(match)
        return match.state()

    def look(self, match: str) -> messages.MatchState:
        """Give a match as it stands."""
        hosted = self._lobby.find(match)
        with hosted.lock:
            return hosted.state()

    def declare(self, match: str, turn: Any) -> messages.MatchState:
        """Declare for your team, and play one step."""
        hosted = self._lobby.find(match)
        with hosted.lock:
            hosted.play(conform(_TURN, turn))
            if hosted.over and self._replays is not None:
                try:
                    save_replay(hosted.replay(whole=True), Path(self._replays, f"{hosted.id}.json"))
                except KillQuestError as error:
                    log.warning("A replay was not saved: %s", error)
            return hosted.state()

    def replay(self, match: str) -> Replay:
        """Give a match so far as a replay, which holds only what your team knew."""
        hosted = self._lobby.find(match)
        with hosted.lock:
            return hosted.replay(whole=False)

    def end(self, match: str) -> messages.Done:
        """Forget a match."""
        self._lobby.find(match, remove=True)
        return {"protocol": PROTOCOL}

    def _chosen_bot(self, wanted: str, status: int = 422) -> LentBot:
        """A listed bot, as NAME or NAME#LEVEL."""
        name, level = (wanted, None) if wanted in self._bot_names else split_level(wanted)
        lent = self._bot(_listed("bot", name, self._bot_names, status))
        if level is None:
            return lent
        if level not in LEVELS:
            raise Refusal(status, "bot", unknown("level", level[:60], LEVELS))
        return self._bots.get(wanted) or self._bots.setdefault(wanted, lent.at_level(level))

    def _bot(self, name: str) -> LentBot:
        return self._bots.get(name) or self._bots.setdefault(name, LentBot(name, load_bot(name)))

    def _scenario(self, name: str) -> Scenario:
        return self._tasks[name].scenario if name in self._tasks else load_scenario(name)


def _listed(what: str, name: str, names: Collection[str], status: int = 422) -> str:
    """Only an exact name from a list of ours goes on to anything that loads."""
    if name not in names:
        raise Refusal(status, what, unknown(what, name[:60], names) if names else "there are none to choose from")
    return name


def _check_plays(lent: LentBot, ruleset: AnyRuleset) -> None:
    if not lent.plays(ruleset):
        raise FieldError("bot", f"{lent.name} cannot play {ruleset.name}")


@functools.cache
def _rosters_for(scenario: Scenario) -> tuple[str, ...]:
    """The shipped rosters that are legal in a scenario, and no larger than its teams."""
    fitting = []
    for name in shipped("roster"):
        try:
            roster = load_roster(name, scenario.spec)
        except KillQuestError:
            continue
        if len(scenario.ruleset.muster(roster)) <= min(scenario.sizes):
            fitting.append(name)
    return tuple(fitting)


@functools.cache
def _line_ups(scenario: Scenario) -> dict[str, dict[str, messages.LineUp]]:
    rosters = {name: [load_roster(name, scenario.spec)] for name in _rosters_for(scenario)}
    return {
        "teams": {name: dealt_line_up(scenario, team) for team, name in enumerate(scenario.teams)},
        "rosters": {name: line_up_of(scenario.ruleset, roster) for name, roster in rosters.items()},
    }


@functools.cache
def _fielding(scenario: Scenario, team: int, roster: str) -> Scenario:
    return scenario.with_rosters({team: [load_roster(roster, scenario.spec)]})
