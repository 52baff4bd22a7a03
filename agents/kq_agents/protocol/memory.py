"""What a team remembers between requests. The host carries it, so the server keeps nothing and trusts none of it."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, StrictBool, StrictInt, TypeAdapter, with_config
from pydantic_core import to_json
from typing_extensions import TypedDict

from kq_agents.killquest.ammunition import Armoury, Tally
from kq_agents.protocol.messages import Option, Word
from kq_agents.protocol.options import action_numbers, living
from kq_agents.protocol.roster_cache import with_roster_checked
from kq_agents.protocol.views import view_codec
from kq_env.arena.grid import INSIDE, MAX_SIDE, RADIUS, VISITED, distance, square_at
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, MAX_FIGHTERS, MAX_ROUNDS, World
from kq_env.interchange.map_to_json import framed
from kq_env.interchange.scene import at
from kq_env.interchange.shapes import CLOSED, At, FieldError, Team, conform, parse
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios.files import MAX_BYTES

FORMAT: Literal[1] = 1
GRACE = 3  # rounds in which a bot may open a fight in its own way
_Round = Annotated[StrictInt, Field(ge=1, le=MAX_ROUNDS)]


@with_config(CLOSED)
class _Note(TypedDict, total=False):
    """On one seat."""

    at: At  # where it stood in the last view, if that showed it
    moved: Annotated[StrictInt, Field(ge=0, le=RADIUS)]  # so far in that view's round
    path: Annotated[list[At], Field(max_length=RADIUS)]  # that it was told to take
    entry: dict[str, Any]  # an enemy, as the host last gave it
    tally: Tally  # of a KILLQUEST fighter's kit
    thrown: tuple[At, _Round]  # where it last threw a KILLQUEST explosive, and in which round
    searched: StrictBool  # the team has since been to where it was


@with_config(CLOSED)
class _Kept(TypedDict):
    format: Literal[1]
    game: tuple[Word, Team, StrictInt, StrictInt]  # ruleset, team, width and height
    teams: Annotated[list[Team], Field(max_length=MAX_FIGHTERS)]  # by seat
    round: _Round
    step: Annotated[StrictInt, Field(ge=0, le=3)]
    fought: Annotated[StrictInt, Field(ge=0, le=MAX_ROUNDS)]  # the last round in which the team attacked
    met: Annotated[StrictInt, Field(ge=0, le=MAX_ROUNDS)]  # when it next came upon an enemy; 0 if it has not
    visited: Annotated[str, Field(pattern="^([0-9a-f]{2})*$", max_length=MAX_SIDE**2 // 4)]  # a bit for each square
    notes: Annotated[list[_Note], Field(max_length=MAX_FIGHTERS)]  # by seat


_KEPT = TypeAdapter(_Kept)


def damaged() -> FieldError:
    return FieldError("memory", "it is not as we sent it; pass it back unchanged, or leave it out to start afresh")


def _unpack(text: str) -> _Kept:
    try:
        inflater = zlib.decompressobj()
        kept = conform(_KEPT, parse(inflater.decompress(base64.b64decode(text, validate=True), MAX_BYTES)))
    except (ValueError, zlib.error, FieldError):
        raise damaged() from None
    if not inflater.eof or len(kept["notes"]) != len(kept["teams"]):
        raise damaged()
    return kept


class Memory:
    """Call `recall` on a view of the right shape, `restore` and `place_newcomers` on its record, and then `keep`."""

    def __init__(self, text: str | None, ruleset: AnyRuleset, given: Mapping[str, Any]) -> None:
        self._ruleset, self._given = ruleset, given
        self._game = (ruleset.name, given["team"], given["map"]["width"], given["map"]["height"])
        self._teams = [each["team"] for each in given["fighters"]]
        self._kept = kept = _unpack(text) if text else None
        if kept and kept["game"] != self._game:
            raise FieldError("memory", "it is of another ruleset, team or map; leave it out when a game starts")
        if kept and given.get("round", MAX_ROUNDS) < kept["round"]:
            raise FieldError(
                "memory", f"it is from round {kept['round']}, which is later; leave it out when a game starts"
            )
        # If fighters have joined or left, nobody's seat can be trusted.
        self._notes: list[_Note] = kept["notes"] if kept and kept["teams"] == self._teams else [{} for _ in self._teams]
        self._moved: dict[int, int] = {}
        self._newcomers: list[int] = []  # the enemies who have come into sight during this round
        self._counted: list[int] = []  # the seats whose kits we follow
        self._threw = False  # the view's live grenades are from memory
        self.recalled: list[int] = []  # the seats that the host left unseen, and we filled

    def recall(self) -> dict[str, Any]:
        """The view, with the round and the enemies out of sight filled in."""
        view, kept, steps = dict(self._given), self._kept, self._ruleset.steps
        if not kept:
            return view
        wrapped = steps.index(view.get("step", steps[0])) <= kept["step"]
        view.setdefault("round", min(kept["round"] + wrapped, view.get("last_round", MAX_ROUNDS)))
        view["fighters"] = list(view["fighters"])
        for seat, (given, note) in enumerate(zip(self._given["fighters"], self._notes, strict=True)):
            unseen = "at" not in given and given.get("status", "unseen") == "unseen" and given["team"] != view["team"]
            if unseen and "entry" in note:
                try:
                    entry = conform(
                        view_codec(self._ruleset).fighter_adapter, with_roster_checked(self._ruleset, note["entry"])
                    )
                except FieldError:
                    raise damaged() from None
                if _is_floor(view["map"], entry.get("at")):
                    view["fighters"][seat] = entry | {"team": given["team"]}
                    self.recalled.append(seat)
        return view | self._live_grenades(view)

    def _live_grenades(self, view: Mapping[str, Any]) -> dict[str, Any]:
        """GREN-6: those that the team threw last round, where they were aimed, unless the host lists its own."""
        state, thrown = view.get("state", {}), [note["thrown"] for note in self._notes if "thrown" in note]
        live = [{"square": aim} for aim, then in thrown if then + 1 == view["round"] and _is_floor(view["map"], aim)]
        self._threw = bool(live) and self._ruleset.name == "killquest" and not {"grenades", "grenade_count"} & {*state}
        return {"state": {**state, "grenades": live}} if self._threw else {}

    def restore(self, view: World, free_play: bool) -> None:
        """Add where the team has been, and how far each fighter has moved this round.

        In `free_play` the host takes any of our actions, so it is taken to spend ammunition as our rules do.
        """
        kept, fighters = self._kept, self._given["fighters"]
        if free_play and self._ruleset.name == "killquest":
            untold = [
                me for me in living(view) if "roster" in fighters[me] and "kit" not in fighters[me].get("state", ())
            ]
            self._counted = untold
            tallies = {me: self._notes[me]["tally"] for me in untold if "tally" in self._notes[me]}
            enemies = [each for each in fighters if each["team"] != self._given["team"] and "at" in each]
            self._armoury = Armoury(view, tallies, all(each.get("status", "alive") != "alive" for each in enemies))
        if not kept:
            return
        marks = framed(view)[1:-1, 1:-1]["marks"]
        bits = np.frombuffer(bytes.fromhex(kept["visited"]).ljust(marks.size // 8 + 1, b"\0"), np.uint8)
        been = np.unpackbits(bits, count=marks.size).reshape(marks.shape)
        for seat, (given, note) in enumerate(zip(self._given["fighters"], self._notes, strict=True)):
            fighter = view.fighters[seat]
            if seat in self.recalled:
                _set_moved(fighter, note.get("moved", 0), note["entry"])
            if "at" not in given:
                continue
            path = note.get("path", [])
            trod = path[: path.index(given["at"]) + 1] if given["at"] in path else []
            for x, y in trod + [given["at"]] * (given["team"] == self._given["team"]):
                been[y : y + 1, x : x + 1] = 1
            if view.round == kept["round"] and "at" in note:
                steps = len(trod) or distance(square_at(*note["at"]), square_at(*given["at"]))
                self._moved[seat] = min(RADIUS, note.get("moved", 0) + steps)
            elif view.round == kept["round"] and fighter.team != view.team:
                self._newcomers.append(seat)
            if seat in self._counted:
                self._armoury.tread(seat, [square_at(*each) for each in trod or [given["at"]]])
            if seat in self._moved:
                _set_moved(fighter, self._moved[seat], given)
        marks[(been != 0) & (marks & INSIDE != 0)] |= VISITED

    def place_newcomers(self, view: World) -> None:
        """Guess how far each has moved, once the view's lines of sight are worked out.

        It has lain in wait if the team could not see its square before, and it was last seen there or only a round ago.
        Otherwise it has run, as most do who are not yet in a fight.
        """
        lookouts = [square_at(*self._notes[me]["at"]) for me in living(view) if "at" in self._notes[me]]
        for seat in self._newcomers:
            fighter, given = view.fighters[seat], self._given["fighters"][seat]
            entry = self._notes[seat].get("entry", {})
            lurked = entry.get("at") == given["at"] or entry.get("last_seen") == view.round - 1
            lurked = lurked and not any(clear_line(view, square, fighter.square) for square in lookouts)
            self._moved[seat] = 0 if lurked else getattr(fighter, "run", 0)
            _set_moved(fighter, self._moved[seat], given)

    def supplied(self, field: str) -> bool:
        """Whether a field of the view came from memory."""
        ours = [f"fighters[{seat}]" for seat in self.recalled] + [f"fighters[{me}].state.kit" for me in self._counted]
        return field.startswith((*ours, *["state.grenades"] * self._threw))

    def is_idle(self, view: World, patience: int) -> bool:
        """Whether the team has gone so many rounds without attacking, and has not just come upon an enemy."""
        met = self._met(view)
        idle = self._kept is not None and 0 < patience < view.round - self._kept["fought"]
        return idle and not (met and view.round < met + GRACE)

    def _met(self, view: World) -> int:
        met, fought = (self._kept["met"], self._kept["fought"]) if self._kept else (0, 0)
        return met or view.round * (view.visible != 0 and view.round > fought + GRACE)

    def trails(self, view: World) -> list[int]:
        """The seats of the living enemies out of sight whose last squares the team has yet to search."""
        ours = [view.fighters[me] for me in range(view.first[view.team], view.first[view.team + 1])]
        squares = [each.square for each in ours if each.status == ALIVE]
        return [
            seat
            for seat in self.recalled
            if view.fighters[seat].status == ALIVE
            and not self._notes[seat].get("searched")
            and all(view.fighters[seat].square != square for square in squares)
        ]

    def keep(self, view: World, raw: Sequence[Mapping[str, Any]], declarations: Sequence[Option], fought: bool) -> str:
        """`raw` is the view's `fighters` as they were sent."""
        notes: list[_Note] = [{} for _ in self._teams]
        marks, trails = framed(view)[1:-1, 1:-1]["marks"], self.trails(view)
        been = marks & VISITED != 0
        for seat, (given, note) in enumerate(zip(self._given["fighters"], notes, strict=True)):
            if "at" in given:
                if given["team"] == self._given["team"]:
                    been[given["at"][1], given["at"][0]] = True
                else:
                    note["entry"] = {**raw[seat], "last_seen": view.last_seen[seat]}
                if given.get("last_seen", view.round) == view.round:
                    note["at"], note["moved"] = at(view.fighters[seat].square), self._moved.get(seat, 0)
            elif "entry" in self._notes[seat]:
                note["entry"], note["searched"] = self._notes[seat]["entry"], seat not in trails
                note["moved"] = self._notes[seat].get("moved", 0)
        for each in declarations:
            me, action = each["seat"], action_numbers(self._ruleset)[each["action"]]
            if "path" in each:
                notes[me]["path"] = each["path"]
            if me in self._counted and each["verb"] == "throw_explosive":
                notes[me]["thrown"] = each["square"], view.round
            elif "thrown" in self._notes[me] and view.step == 0:  # it bursts after the next step
                notes[me]["thrown"] = self._notes[me]["thrown"]
            if me in self._counted and (tally := self._armoury.tally(me, action)):
                notes[me]["tally"] = tally
        kept: _Kept = {
            "format": FORMAT,
            "game": self._game,
            "teams": self._teams,
            "round": view.round,
            "step": view.step,
            "fought": view.round if fought else self._kept["fought"] if self._kept else view.round - 1,
            "met": 0 if fought else self._met(view),
            "visited": np.packbits(been).tobytes().hex(),
            "notes": notes,
        }
        return base64.b64encode(zlib.compress(to_json(kept), 1)).decode()


def _is_floor(chart: Mapping[str, Any], square: Any) -> bool:
    """The host's map may have changed since the square was noted."""
    return all(square not in chart.get(kind, ()) for kind in ("rock", "water"))


def _set_moved(fighter: Any, squares: int, given: Mapping[str, Any]) -> None:
    """For a ruleset whose fighters have these fields. A unit's game has no penalty for running."""
    told = given.get("state", ())
    if "moved" in fighter.fields and "moved" not in told and "at" in given and given.keys() & {"roster", "unit"}:
        fighter.moved = min(squares, fighter.fields["moved"].high)
        if fighter.fields.keys() >= {"ran", "walk"} and "ran" not in told and "roster" in given:
            fighter.ran = squares > fighter.walk
