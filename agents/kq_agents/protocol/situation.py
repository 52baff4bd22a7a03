"""One request from a game that runs its own rules: the view, what the team remembers, and what the host allows."""

from typing import Any

import numpy as np
from pydantic import TypeAdapter

from kq_agents.protocol import limits
from kq_agents.protocol.kernels.searching import measure_search
from kq_agents.protocol.lending import LentBot
from kq_agents.protocol.memory import Memory, damaged
from kq_agents.protocol.messages import PROTOCOL, Decision, Request, Tensors
from kq_agents.protocol.options import living, options_of, spell_out
from kq_agents.protocol.verbs import Legal, legal_sets, set_legal, verbs_of
from kq_agents.protocol.views import DEFAULT_PATIENCE, ViewReader, conformed, within
from kq_agents.scripted.hunter import Hunter
from kq_env.arena import hooks
from kq_env.arena.actions import WAIT
from kq_env.arena.paths import move_square
from kq_env.arena.state import ALIVE, MOVES, has_objective, seats
from kq_env.interchange.shapes import FieldError, conform

_REQUEST = TypeAdapter(Request)


class Situation:
    """Checks a Request, and raises FieldError. `team` is what a bot is given, with only what the host allows legal."""

    def __init__(self, request: Any, compiled: bool) -> None:
        asked = conform(_REQUEST, request)
        with within("view"):
            self._ruleset, self._given = conformed(asked["view"])
        self._sent = asked["view"]["fighters"]
        self._memory = Memory(asked.get("memory"), self._ruleset, self._given)
        filled = self._memory.recall()
        try:
            self._reader = ViewReader(self._ruleset, filled, compiled)
            self._view, self._has_clock = self._reader.view, "round" in filled
            self._memory.restore(self._view, "options" not in asked)
            self.team = self._reader.team(self._memory.recalled)
        except FieldError as error:
            raise (damaged() if self._memory.supplied(error.field) else error.within("view")) from None
        self._memory.place_newcomers(self._view)
        self._seats, self._verbs = living(self._view), verbs_of(self._ruleset)
        self._legal = legal_sets(self._ruleset, self.team.records)
        offers = limits.Offers(self._ruleset, self._view, asked["options"]) if "options" in asked else None
        self._allowed = {me: self._within_limits(me, offers) for me in self._seats}
        self._stacking = self._given.get("stacking", True)
        present = [seat for seat in range(seats(self._view)) if seat not in self._memory.recalled]
        fighters = [self._view.fighters[seat] for seat in present if not self._stacking]
        self._taken = {each.square for each in fighters if each.status == ALIVE}
        self._open = {me: self._offer(me) for me in self._seats}

    def decision(self, bot: LentBot) -> Decision:
        """Of fighters who choose one square, the first has it, and the bot is asked again for the others."""
        view, chosen = self._view, dict[int, int]()
        while undecided := [me for me in self._seats if me not in chosen]:
            for me, action in zip(undecided, self._ask(bot, undecided), strict=True):
                if not self._stacking and WAIT < action < MOVES:
                    square = move_square(view.fighters[me].square, action)
                    if square in self._taken:
                        continue
                    self._taken.add(square)
                chosen[me] = action
            if len(chosen) < len(self._seats):
                self._open = {me: self._offer(me, chosen.get(me)) for me in self._seats}
        declarations = [spell_out(self._ruleset, view, me, chosen[me]) for me in self._seats]
        fought = any(self._verbs.at_enemy[action] for action in chosen.values())
        memory = self._memory.keep(view, self._sent, declarations, fought)
        return {"protocol": PROTOCOL, "declarations": declarations, "memory": memory}

    def tensors(self) -> Tensors:
        """We are not told what the policy chooses, so a chance to attack counts as an attack."""
        view = self._view
        rows = [me - view.first[view.team] for me in self._seats]
        inputs = {key: each[0, rows].tolist() for key, each in self.team.observe().items()}
        fought = any((legal & self._verbs.at_enemy).any() for legal in self._open.values())
        return {
            "protocol": PROTOCOL,
            "rules_version": self._ruleset.version,
            "seats": self._seats,
            "action_mask": inputs["action_mask"],
            "grid": inputs["grid"],
            "observation": inputs["observation"],
            "options": options_of(self._ruleset, view),
            "memory": self._memory.keep(view, self._sent, [], fought),
        }

    def _within_limits(self, me: int, offers: limits.Offers | None) -> Legal:
        legal: Legal = self._legal[me]
        if unit := self._given["fighters"][me].get("unit"):
            legal = limits.within_figures(self._ruleset, self._view, me, legal, unit)
            if offers is None:
                return limits.plain_actions(self._ruleset, self._view, me, legal)
        return legal if offers is None else offers.narrow(me, legal)

    def _offer(self, me: int, settled: int | None = None) -> Legal:
        """Write what is open to a fighter into the view."""
        legal = self._allowed[me]
        if settled is not None:
            legal = np.arange(len(legal)) == settled
        else:
            if not self._stacking:
                legal = limits.avoiding(self._ruleset, self._view, me, legal, self._taken)
            legal = self._urged(me, legal)
        if not legal.any():
            legal = np.arange(len(legal)) == WAIT
        set_legal(self._reader.records, me, legal)
        return legal

    def _urged(self, me: int, legal: Legal) -> Legal:
        """Send a fighter forward where our bots, which count on our rules, might never come to blows."""
        view, unit = self._view, self._given["fighters"][me].get("unit")
        if self._is_stalled():
            attacks = self._verbs.attacks(view, me, legal)
            if attacks.any():
                return attacks
            if legal[1:MOVES].any():
                urged = limits.closing_in(legal, self._steps_left(me), 1 if view.visible else 0)
                return urged if urged is legal else urged & (np.arange(len(legal)) < MOVES)
        elif unit and view.visible and legal[1:MOVES].any():
            own, borrowed = unit["range"], self._reader.stand_ins[me].figures.range
            if view.fighters[me].sees and own < borrowed:  # it would keep its stand-in's distance
                legal = limits.closing_in(legal, self._steps_left(me), own)
            if min(own, borrowed) > 1 and not unit.get("falloff"):  # or close in, for gains that only the stand-in has
                legal = limits.standing_off(view, me, legal, min(own, borrowed))
        return legal

    def _is_stalled(self) -> bool:
        """The closing fire and an objective each bring a fight about without our help."""
        view, patience = self._view, self._given.get("patience", DEFAULT_PATIENCE)
        if not self._memory.is_idle(view, patience):
            return False
        return not (view.fire_round or has_objective(view.objective)) and view.choices[self._seats[0]].enemies_left > 0

    def _steps_left(self, me: int) -> Any:
        steps, trails = np.zeros(MOVES, np.int64), sum(1 << seat for seat in self._memory.trails(self._view))
        self._ruleset.kernel(measure_search, self.team.compiled).run(self._reader.records, me, trails, steps)
        return steps

    def _ask(self, bot: LentBot, asked: list[int]) -> list[int]:
        first = self._view.first[self._view.team]
        actions = (bot if self._has_clock else bot.without_clock)(self.team)[0].tolist()
        return [self._allowed_instead(me, actions[me - first]) for me in asked]

    def _allowed_instead(self, me: int, action: int) -> int:
        """An action that our rules forbid counts as waiting. One that only the host forbids gives way to another."""
        legal = self._open[me]
        if not self._legal[me, action]:
            action = WAIT
        if not legal[action]:
            action = int(Hunter().act(self.team)[0, me - self._view.first[self._view.team]])
        if not legal[action]:
            action = max(np.flatnonzero(legal).tolist(), key=lambda each: hooks.worth(self._view, me, each))
        return action
