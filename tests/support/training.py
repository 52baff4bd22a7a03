"""A recipe that trains in seconds, on the example ruleset."""

import support.suite  # noqa: F401  registers the example ruleset

RECIPE = """
scenarios = ["garden.toml"]
opponents = ["random"]
games = 64
steps = 8
width = 32
learning_rate = 0.005
evaluation_games = 200
evaluations = 4
curve_games = 40
"""


def write_recipe(folder, more=""):
    (folder / "garden.toml").write_text('ruleset = "snowballs"\nteam_size = 2\nmap = { width = 6, height = 6 }')
    (folder / "quick.toml").write_text(RECIPE + more)
    return folder / "quick.toml"
