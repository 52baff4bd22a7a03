"""The slips that people make in typed files, and what they are told, in every ruleset."""

import re

import pytest
from hypothesis import given

from kq_env import KillQuestError, load_scenario, scenario_from
from kq_env.rulesets import get_ruleset
from kq_env.scenarios import load_roster
from kq_env.scenarios.faults import ONCE_MENDED, checked
from kq_env.scenarios.files import locate, read_toml
from support.mangling import mangled, seeded

TEAMS = {
    "killquest": "baker_street",
    "killsplosion": "rogues_gallery",
    "vgq": "argonauts",
    "sskiller": "wonderland",
    "quest": "round_table",
}
ANN = '[[fighters]]\nname = "Ann"\n'
JARGON = re.compile(r"Input should|instance|Sequence|dictionary|Field required|validation|valid (int|str|bool)|sys\.")
NINES = "9" * 5000


@pytest.fixture
def told(tmp_path):
    def read(ruleset, text, load=load_roster):
        path = tmp_path / "typed.toml"
        path.write_text(f'ruleset = "{ruleset}"\n{text}', encoding="utf-8")
        with pytest.raises(KillQuestError) as raised:
            load(path)
        return [line.removeprefix(f"{path}: ") for line in str(raised.value).splitlines()]

    return read


@pytest.mark.parametrize("ruleset", TEAMS)
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[fighters]]\nname = \u201cAnn\u201d", "line 3: curly quotes"),
        ('[[fighters]]\nname = "Ann\u201d\n', "line 3: curly quotes"),
        ("[[fighters]]\nname = Ann", "line 3: text needs quotes"),
        (f"```toml\n{ANN}```", "line 2: a Markdown fence"),
        ('[fighters]\nname = "Ann"', "fighters: must be a list; head each entry [[fighters]]"),
        ('[fighters]\nname = "Ann"\n[fighters]', "line 4: fighters is given twice; if it is a list, head each entry"),
        ('fighters = ["Ann"]', 'fighters[1]: must be a table, not "Ann"; write { name = "Ann" }'),
        ("[[fighters]]", "fighters[1].name: must be given"),
        (f"version = {NINES}\n{ANN}", "line 2: too long a number; the limit is 19 digits"),
        (f"version = 0x{NINES}\n{ANN}", "version: too long a number"),
        (f'version = "{NINES}"\n{ANN}', "version: too long a number"),
    ],
    ids=lambda value: value[:25],
)
def test_a_slip_in_a_roster_is_named(told, ruleset, text, words):
    assert words in told(ruleset, text)[0]


@pytest.mark.parametrize("ruleset", TEAMS)
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('map = "vault"', 'map: must be a table, not "vault"; write map = { file = "vault" }'),
        ('teams = ["a.toml", {}]', 'teams[1]: must be a table, not "a.toml"; write { roster = "a.toml" }'),
        ('map = { drawing = "+---+---+\\n|\\t1\\t2|\\n+---+---+" }', "line 2: holds a tab"),
        ('map = { file = "a\\u0000.txt" }', "a\\x00.txt': a path cannot hold a NUL"),
        ('teams = [{ roster = "a\\u0000.toml" }, {}]', "a\\x00.toml': a path cannot hold a NUL"),
        ('map = { file = "maps\\yard.txt" }', "write a path with /"),
    ],
)
def test_a_slip_in_a_scenario_is_named(told, ruleset, text, words):
    (line,) = told(ruleset, text, load_scenario)
    assert words in line


@pytest.mark.parametrize(
    ("ruleset", "key", "value"),
    [
        ("killquest", "gear", "knife"),
        ("killsplosion", "gear", "knife"),
        ("vgq", "abilities", "ninja"),
        ("quest", "learned", "dive"),
    ],
)
def test_one_name_in_place_of_a_list_is_shown_its_brackets(told, ruleset, key, value):
    line = told(ruleset, f'{ANN}{key} = "{value}"')[0]
    assert line == f'fighters[1].{key}: must be a list; write {key} = ["{value}"]'


@pytest.mark.parametrize(
    ("ruleset", "keys", "guess", "illegal"),
    [
        ("killquest", 'gear = ["knfe"]\nstats = { dex = 21 }', "knife", "DEX 21 is above"),
        ("killsplosion", 'gear = ["trck", "helicopter"]', "truck", "helicopter is rare"),
        ("vgq", 'primary = "katanna"\nmedkits = 4', "katana", "medkits: 4, but the limit is 3"),
        ("sskiller", "armor = 4", "armour", "armour: 4, but the limit is 3"),
        ("quest", 'kind = "gaint"\nlearned = ["dive"]', "giant", "only heroes have XP"),
    ],
)
def test_a_misspelling_does_not_hide_an_illegal_fighter(told, ruleset, keys, guess, illegal):
    slip, heading, *rest = told(ruleset, ANN + keys)
    assert slip.endswith(f"did you mean {guess!r}?") and heading == ONCE_MENDED
    assert any(illegal in line for line in rest)


def test_faults_at_every_depth_come_in_one_pass_and_keep_their_numbers(told):
    text = """
    [[Fighter]]
    stats = { dex = 21 }
    gaer = ["zzzzzz", { item = "m-1", amo = "dumdun" }]
    """
    assert [line.partition(";")[0] for line in told("killquest", text)] == [
        "unknown key 'Fighter'",
        "fighters[1]: unknown key 'gaer'",
        "fighters[1].name: must be given",
        "fighters[1].gear[1].item: unknown item 'zzzzzz'",
        "fighters[1].gear[2]: unknown key 'amo'",
        "fighters[1].gear[2].ammo: unknown ammunition 'dumdun'",
        ONCE_MENDED,
        "fighters[1] (fighter 1): DEX 21 is above a new fighter's limit of 20",
        "fighters[1] (fighter 1): the m-1 is too heavy: it needs STR 10, not 9",
    ]


@pytest.mark.parametrize(
    ("ruleset", "keys"),
    [
        ("killquest", "stats = { iq = 99 }\nskills = { dodge = 3 }"),
        ("killquest", 'gear = [{ item = "rounds", gun = "zzzzzz", rounds = 5 }]'),
        ("vgq", 'primary = "zzzzzz"'),
    ],
)
def test_what_is_left_out_is_not_blamed_for_more(told, ruleset, keys):
    assert len(told(ruleset, ANN + keys)) == 1


def test_a_flood_of_faults_is_cut_short(told):
    lines = told("killquest", ANN + "skills = {" + ", ".join(f"z{number} = 1" for number in range(500)) + "}")
    assert lines[100:] == ["and more faults besides"]


@pytest.mark.parametrize(("ruleset", "team"), TEAMS.items())
def test_namesakes_are_pointed_out_and_their_file_still_opens(ruleset, team, tmp_path, caplog):
    first, second = (entry.name for entry in load_roster(team).fighters[:2])
    assert not caplog.messages
    path = tmp_path / "twins.toml"
    path.write_text(locate("roster", team).read_text("utf-8").replace(f'"{second}"', f'"{first}"'), "utf-8")
    assert [entry.name for entry in load_roster(path).fighters[:2]] == [first, first]
    assert caplog.messages == [
        f"{path}: fighters[2].name: {first!r} is also the name of fighters[1]; give each its own"
    ]


@pytest.mark.parametrize(("ruleset", "team"), TEAMS.items())
def test_any_damage_to_a_roster_is_told_without_jargon(ruleset, team):
    rules, table = get_ruleset(ruleset), read_toml(locate("roster", team))

    @seeded(60)
    @given(mangled(table))
    def read(damaged):
        before = repr(damaged)
        try:
            checked(rules.roster_file, damaged, "team", lambda roster: rules.faults(roster, None))
        except KillQuestError as error:
            assert str(error).startswith("team: ") and not JARGON.search(str(error))
        assert repr(damaged) == before

    read()


def test_full_width_letters_name_the_same_thing():
    assert scenario_from({"ruleset": "\uff56\uff47\uff51"}).ruleset.name == "vgq"
