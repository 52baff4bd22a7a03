"""Transcripts show that a game has changed; the rule tests say whether it is right."""

import pytest

from kq_env.scenarios import shipped
from support.transcript import FOLDER, transcript

ADVICE = (
    "if the change is meant, run `python tests/support/transcript.py`, read the diff and raise the ruleset's version"
)


@pytest.mark.parametrize("name", shipped("scenario"))
def test_the_game_is_as_recorded(name):
    assert transcript(name).splitlines() == (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines(), ADVICE
