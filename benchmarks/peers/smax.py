"""JaxMARL's SMAX 5m_vs_6m, both teams as agents, compiled whole: living agent-steps a second at its best batch size."""

from typing import Any

import jax
from jaxmarl.environments.smax import SMAX, map_name_to_scenario

from timing import rate

STEPS = 32  # in one compiled call
BATCHES = (8, 16)
env = SMAX(scenario=map_name_to_scenario("5m_vs_6m"))


def step(state: Any, inputs: Any) -> Any:
    """Observations are among the outputs, or the compiler would drop them."""
    key, noise = inputs
    masks = env.get_avail_actions(state)
    actions = {
        agent: (noise[seat, : len(masks[agent])] * masks[agent]).argmax() for seat, agent in enumerate(env.agents)
    }
    observations, after, rewards, dones, _ = env.step(key, state, actions)
    return after, (state.unit_alive.sum(), [observations[agent] for agent in env.agents], rewards, dones)


def measure(games: int) -> float:
    play = jax.jit(lambda state, inputs: jax.lax.scan(jax.vmap(step), state, inputs))
    _, state = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.PRNGKey(0), games))
    state = jax.tree.map(lambda array: array.astype(array.dtype), state)  # weak types would compile it twice
    shape = (STEPS, games, len(env.agents), max(space.n for space in env.action_spaces.values()))
    inputs = [
        (jax.random.split(key, (STEPS, games)), jax.random.uniform(key, shape, minval=0.01))
        for key in jax.random.split(jax.random.PRNGKey(1), 8)
    ]

    def work() -> int:
        nonlocal state
        counts = []
        for each in inputs:
            state, (alive, *_) = jax.block_until_ready(play(state, each))
            counts.append(alive)
        return sum(int(count.sum()) for count in jax.device_get(counts))

    return rate(work, 0.4)


if __name__ == "__main__":
    print(max(map(measure, BATCHES)))
