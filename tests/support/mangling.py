"""Hypothesis strategies that damage a good JSON document."""

import copy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

_WORDS = ["red", "blue", "gold", "alive", "dead", "gone", "unseen", "absent", "north", "west", "wait", "../x", ""]
_SCALARS = st.one_of(
    st.integers(-2, 34), st.sampled_from([*_WORDS, None, True, 0.5, 255, 10_001, 2**31, 2**70]), st.text(max_size=4)
)
JUNK = st.recursive(
    _SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner), max_leaves=4
)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@st.composite
def mangled(draw, document):
    """A copy with a few values replaced, removed or repeated, at any depth."""
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        holder = document
        while holder:
            key = draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
            if isinstance(holder[key], dict | list) and holder[key] and draw(st.integers(0, 7)) < 7:
                holder = holder[key]
                continue
            match draw(st.integers(0, 5)):
                case 0:
                    del holder[key]
                case 1 if isinstance(holder, list):
                    holder.append(copy.deepcopy(holder[key]))
                case _:
                    holder[key] = draw(JUNK)
            break
    return document
