"""What a policy file says of the game that it was made for, and how it is fitted to today's."""

from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from kq_env.api.team import Observations
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import AnyRuleset

STAMP_KEY, STAMP_FORMAT = "killquest", 1


class Columns(NamedTuple):
    """Where each of a policy's fields and actions is in a ruleset's layout."""

    fields: NDArray[np.intp]
    actions: NDArray[np.intp]
    offered: NDArray[np.int8]  # 0 for each action that has gone, or no longer means what the policy learned
    same: bool  # the two layouts are one

    def inputs(self, observations: Observations) -> Observations:
        """Observations as the policy takes them."""
        if self.same:
            return observations
        return {
            "action_mask": observations["action_mask"].take(self.actions, axis=-1) & self.offered,
            "grid": observations["grid"],
            "observation": observations["observation"].take(self.fields, axis=-1),
        }


class Stamp(BaseModel):
    """The rules that a policy was made for, and the name of each of its inputs. It is kept in the file's metadata."""

    format: int
    ruleset: str
    version: int
    actions: list[str]
    fields: list[str]
    vision: Literal["team", "own"] = "team"  # what it was trained on, and so must be shown

    @classmethod
    def of(cls, ruleset: AnyRuleset) -> Self:
        """The stamp for a policy that takes a ruleset's observations as they are."""
        names = {"actions": ruleset.actions.names, "fields": ruleset.fields}
        return cls(format=STAMP_FORMAT, ruleset=ruleset.name, version=ruleset.version, **names)

    def columns(self, ruleset: AnyRuleset) -> Columns:
        """Match the policy to a ruleset by name. Raises KillQuestError, with the reason, if it cannot play that."""
        if self.ruleset != ruleset.name:
            raise KillQuestError(f"made for the {self.ruleset} rules, not {ruleset.name}")
        current = self.version == ruleset.version
        if not current and self.version not in ruleset.actions.changed_since:
            raise KillQuestError(
                f"made for version {self.version} of the {ruleset.name} rules, not version {ruleset.version}"
            )
        changed = set() if current else set(ruleset.actions.changed_since[self.version])
        fields, actions = (
            {name: at for at, name in enumerate(each)} for each in (ruleset.fields, ruleset.actions.names)
        )
        for what, names, known in (("field", self.fields, fields), ("action", self.actions, {*actions, *changed})):
            for place, name in enumerate(names):
                if name not in known:
                    raise KillQuestError(f"made for another layout: {what} {place} is {name}, and there is none here")
        if self.actions[:1] != ["wait"]:
            raise KillQuestError("made for another layout: action 0 must be wait")
        return Columns(
            np.array([fields[name] for name in self.fields], np.intp),
            np.array([actions.get(name, 0) for name in self.actions], np.intp),
            np.array([name not in changed for name in self.actions], np.int8),
            not changed and (self.fields, self.actions) == (ruleset.fields, ruleset.actions.names),
        )
