"""What text and pictures both call things."""

from collections import Counter
from collections.abc import Iterator, Mapping

from kq_env.arena.state import TEAM_NAMES
from kq_env.interchange.scene import Card, Scene
from kq_env.interchange.shapes import Outcome

_ENDINGS = {"draw": "a draw", "undecided": "undecided"}


def heading_of(scene: Scene, outcome: Outcome | None, team: str | None) -> str:
    """`team` is the one whose knowledge the scene shows, if it is not the truth."""
    state = scene["step"] if outcome is None else _ENDINGS.get(outcome, f"{outcome} wins")
    return f"Round {scene['round']}: {state}" + ("" if team is None else f" (as {team} knows it)")


def line_up(scene: Scene) -> Iterator[tuple[int, int, Card]]:
    """Each fighter's team, its number within the team, and its card. Empty seats are left out."""
    seats = Counter[str]()
    for card in scene["fighters"]:
        if card["status"] != "absent":
            yield TEAM_NAMES.index(card["team"]), seats[card["team"]], card
        seats[card["team"]] += 1


def name_of(card: Card) -> str:
    return card.get("name", "?" if card["status"] == "unseen" else "")


def listed(facts: Mapping[str, str]) -> list[str]:
    return [f"{label}: {words}" for label, words in facts.items()]


def is_remembered(card: Card) -> bool:
    """Whether it is an enemy out of sight, shown as it was last seen."""
    return "last_seen" in card
