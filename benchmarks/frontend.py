"""Lend each bot to examples/node/frontend.mjs, on generated tile maps, against its player who stands still.

    python benchmarks/frontend.py --maps 20

The frontend stops with an error if an order breaks its rules. It needs Node.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from kq_env.scenarios.tiles import regions
from server import running

FRONTEND = Path(__file__).parents[1] / "examples" / "node" / "frontend.mjs"
FIGHTING_BOTS = ["hunter", "ambusher", "stacker", "tactician", "planner", "champion"]
EASIER_BOTS = ["tactician#easy", "champion#easy"]
UNITS = 3  # on each side


def tile_map(number: int) -> str:
    """Blocks of wall and water. Sides run from 8 to 32, and every fourth map is 32 x 32. The teams start far apart."""
    rng = random.Random(number)
    width, height = (32, 32) if number % 4 == 0 else (rng.randint(8, 32), rng.randint(8, 32))
    rows = [["."] * width for _ in range(height)]
    for _ in range(width * height // rng.randint(14, 30)):
        left, top, sign = rng.randrange(width), rng.randrange(height), rng.choice("###~")
        across, down = rng.choice([(1, rng.randint(2, 7)), (rng.randint(2, 7), 1), (2, 2)])
        for y in range(top, min(height, top + down)):
            rows[y][left : left + across] = sign * len(rows[y][left : left + across])
    floor = regions(["".join(row).replace("~", "#") for row in rows])[0]

    def by_distance(origin: tuple[int, int]) -> list[tuple[int, int]]:
        return sorted(floor, key=lambda tile: abs(tile[0] - origin[0]) + abs(tile[1] - origin[1]))

    red = by_distance(rng.choice(floor))
    for digit, near in (("1", red), ("2", by_distance(red[-1]))):
        for x, y in rng.sample(near[: 2 * UNITS], UNITS):
            rows[y][x] = digit
    return "\n".join(map("".join, rows))


def play(url: str, grid: str) -> tuple[str, int]:
    """Who won, and in which round."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "map.txt")).write_text(grid)
        run = subprocess.run(["node", FRONTEND, url, path], capture_output=True, text=True, check=False)
    if run.returncode:
        raise RuntimeError(f"{run.stderr}\n{grid}")
    winner, *_, rounds = run.stdout.splitlines()[-1].split()
    return winner, int(rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=FIGHTING_BOTS + EASIER_BOTS)
    parser.add_argument("--maps", type=int, default=20)
    given = parser.parse_args()
    with running(seed=0) as url:
        for bot in given.bots:
            games = [play(f"{url}/v1/bots/{quote(bot)}", tile_map(number)) for number in range(given.maps)]
            rounds = sorted(rounds for _, rounds in games)
            report = {"winners": Counter(winner for winner, _ in games), "median_rounds": rounds[len(rounds) // 2]}
            print(bot, json.dumps(report | {"most_rounds": rounds[-1]}), flush=True)


if __name__ == "__main__":
    main()
