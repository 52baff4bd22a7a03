"""Run `kq` in this process."""

import json
from typing import NamedTuple

import pytest

from kq_cli.main import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def kq(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    return Ran(stopped.value.code, *capsys.readouterr())
