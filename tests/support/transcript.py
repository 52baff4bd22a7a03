"""One game of each shipped scenario, written out. To write them again: python tests/support/transcript.py"""

import hashlib
import sys
from pathlib import Path

import numpy as np

import kq_env
from kq_env.interchange.narration import events_of, narrate
from kq_env.scenarios import shipped

FOLDER = Path(__file__).parents[1] / "transcripts"
SEED, STEPS = 1, 40


def transcript(name):
    """Red's declarations are random on every third step, to reach rules that `hunter` does not."""
    env = kq_env.parallel_env(name, render_mode="ansi")
    ruleset, game = env.scenario.ruleset, env.engine.game()
    observations, infos = env.reset(seed=SEED)
    names = [f"{agent} {name}" for agent, name in zip(env.agents, env.scenario.names(game), strict=True)]
    lines = [f"{name}: {ruleset.title} version {ruleset.version}, seed {SEED}", "", env.render()]
    for step in range(STEPS):
        bots = ["random" if step % 3 == 2 else "hunter"] + ["hunter"] * (len(env.scenario.teams) - 1)
        row = np.hstack([kq_env.load_bot(bot).act(env.engine.team(team)) for team, bot in enumerate(bots)])[0]
        actions = dict(zip(env.agents, row, strict=True))
        seen = hashlib.sha256(b"".join(part.tobytes() for each in observations.values() for part in each.values()))
        declared = [
            f"{agent} {env.names.actions[action]}" for agent, action in actions.items() if infos[agent]["alive"]
        ]
        lines += ["", f"Round {game.world.round}, {ruleset.steps[game.world.step]} (observed {seen.hexdigest()[:12]})"]
        observations, rewards, _, _, infos = env.step(actions)
        lines += [", ".join(declared), *(f"  {line}" for line in narrate(ruleset, events_of(ruleset, game), names))]
        if not env.agents:
            break
    return "\n".join([*lines, "", env.render(), "", f"Rewards: {rewards}", ""])


if __name__ == "__main__":
    for each in sys.argv[1:] or shipped("scenario"):
        (FOLDER / f"{each}.txt").write_text(transcript(each), encoding="utf-8", newline="\n")
