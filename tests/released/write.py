"""Write a release's stored files beside its typed ones: run this in its folder, with that release's Python."""

import contextlib
from pathlib import Path

from kq_cli.main import main
from kq_train import trainer
from kq_train.recipes import load_plan
from kq_train.training import train


def kq(command):
    try:
        main(command.split())
    except SystemExit as stopped:
        assert not stopped.code, command


def interrupt(history):
    if any(opponent != "hunter" for opponent in history[-2].games):  # so that the checkpoint holds a past version
        raise KeyboardInterrupt


if __name__ == "__main__":
    Path("replays").mkdir()
    for ruleset in ("killquest", "killsplosion", "vgq", "sskiller", "quest"):
        kq(f"play hunter hunter --scenario scenarios/{ruleset}.toml --replay replays/{ruleset}.json")
    kq("draft --scenario scenarios/yard.toml --budget 300 --games 20 --out rosters/drafted.toml")
    kq("campaign campaign.json --scenario scenarios/yard.toml --bot hunter --battles 2")
    kq("train one_stage.toml --out runs/finished")
    trainer.CHECKPOINT_SECONDS = 0
    with contextlib.suppress(KeyboardInterrupt):
        train(load_plan("recipe.toml"), Path("runs/interrupted"), watch=interrupt)
    bots = "runs/finished/policy.onnx random --anchor hunter"
    kq(f"league {bots} --scenario scenarios/yard.toml --games 10 --out league")
    for number, log in enumerate(Path("runs").glob("*/events.*")):  # their names hold the machine's
        log.rename(log.with_name(".".join([*log.name.split(".")[:4], "host", str(number)])))
    for lock in [*Path().rglob("*.lock")]:
        lock.unlink()
