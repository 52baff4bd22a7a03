import re
import subprocess
import sys

import snowballs


def test_the_example_ruleset_plays_when_run():
    printed = subprocess.run([sys.executable, snowballs.__file__], capture_output=True, text=True, check=True).stdout
    assert int(re.match(r"hunter won (\d+) of 200", printed)[1]) >= 180
