"""The shape of every message. What we receive is checked against it, and the published schema is made from it."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, StrictBool, StrictInt, with_config
from typing_extensions import TypeAliasType, TypedDict

from kq_env.arena.state import MAX_FIGHTERS
from kq_env.interchange.scene import Scene
from kq_env.interchange.shapes import CLOSED, OPEN_ENDED, At, Outcome, Seat, Team

PROTOCOL: Literal[1] = 1

Word = Annotated[str, Field(max_length=100)]
# Checked against its own ruleset's shape, which `schema` puts here.
View = TypeAliasType("View", dict[str, Any])


@with_config(CLOSED)
class Option(TypedDict):
    """Something that a fighter may declare, spelt out."""

    seat: Seat
    """The fighter's place in the view's `fighters`."""
    action: str
    """Its name, which is all that a declaration needs."""
    verb: str
    target: NotRequired[Seat]
    square: NotRequired[At]
    path: NotRequired[list[At]]
    """For the verb `move`: each square entered, in order."""
    detail: NotRequired[str]
    """Which side, item or the like the verb applies to."""
    chance: NotRequired[float]
    """Of hitting or succeeding, from 0 to 1, as far as the team knows."""


@with_config(OPEN_ENDED)
class Declaration(TypedDict):
    """Other keys are ignored, so an Option may be sent back as it came."""

    seat: Seat
    action: Word


Declarations = Annotated[list[Declaration], Field(max_length=MAX_FIGHTERS)]


@with_config(CLOSED)
class Question(TypedDict):
    """What we ask your bot. It is also a Request, so it can be passed on to one of ours."""

    protocol: NotRequired[Literal[1]]
    view: View
    options: NotRequired[list[Option]]
    """All that is legal."""


@with_config(CLOSED)
class Offer(TypedDict, total=False):
    """Allows every declaration that agrees with all the keys given. An Option is one."""

    seat: Seat
    action: Word
    verb: Word
    """One of the ruleset's, or `attack` for any direct attack."""
    target: Seat
    square: At
    detail: Word
    path: list[At]
    """Ignored."""
    chance: float
    """Ignored."""


@with_config(CLOSED)
class Request(TypedDict):
    """Asks one of our bots for a team's declarations, in a game that you run."""

    protocol: NotRequired[Literal[1]]
    view: View
    options: NotRequired[list[Offer]]
    """If given, the bot chooses among these alone. A fighter with none that our rules allow waits."""
    memory: NotRequired[str | None]
    """From the last reply for this team in this game."""


@with_config(OPEN_ENDED)
class Answer(TypedDict):
    """What your bot replies. A fighter who is not named waits."""

    protocol: NotRequired[Literal[1]]
    declarations: Declarations


@with_config(CLOSED)
class Decision(TypedDict):
    """What our bots reply: an Answer, with one declaration for each living fighter."""

    protocol: Literal[1]
    declarations: list[Option]
    memory: str
    """Opaque. Send it with this team's next view."""


@with_config(CLOSED)
class Tensors(TypedDict):
    """A policy file's three inputs, with a row for each living fighter."""

    protocol: Literal[1]
    rules_version: int
    seats: list[Seat]
    """Whose each row is."""
    action_mask: list[list[int]]
    grid: list[list[list[list[int]]]]
    observation: list[list[int]]
    options: list[Option]
    """Each action that the masks allow, spelt out."""
    memory: str
    """Opaque. Send it with this team's next view."""


@with_config(CLOSED)
class NewMatch(TypedDict, total=False):
    protocol: Literal[1]
    scenario: Word
    """One that the server lists; by default the first."""
    team: Team
    """Yours; by default red."""
    bot: Word
    """It plays every other team; by default the first that the server lists."""
    roster: Word
    """One that the scenario lists; by default your team is the scenario's own."""
    explain: StrictBool
    """Add `notes` and `unavailable` to each state of the match, for a person to read."""


@with_config(CLOSED)
class Turn(TypedDict):
    protocol: NotRequired[Literal[1]]
    turn: NotRequired[StrictInt]
    """If given, it must be the match's `turn`, so that a request sent twice is played once."""
    declarations: Declarations
    """A fighter who is not named waits."""


@with_config(CLOSED)
class Note(TypedDict):
    """What an option would do, as far as the team knows."""

    label: str
    hint: NotRequired[str]
    """In place of the ruleset's hint on the verb."""
    warning: NotRequired[str]
    """The harm that it may do to the fighter or its friends."""
    odds: NotRequired[str]
    """What the option's `chance` is the chance of, if not "to hit"."""
    path: NotRequired[list[At]]
    """The squares entered, by a verb other than `move`."""
    area: NotRequired[list[At]]
    """The squares that a blast or cloud would cover."""
    harmful: NotRequired[bool]
    """Whether those in `area` are hurt."""
    fuse: NotRequired[str]
    """When it goes off, if not at once."""


@with_config(CLOSED)
class Unavailable(TypedDict):
    """Something that a fighter might be expected to do, but cannot now."""

    seat: Seat
    label: str
    reason: str


@with_config(CLOSED)
class MatchState(TypedDict):
    """A hosted match, as your team knows it."""

    protocol: Literal[1]
    match: str
    """Whoever knows this can play the match."""
    scenario: str
    bot: str
    turn: int
    """Steps played so far."""
    outcome: Outcome | None
    view: View
    options: list[Option]
    scene: Scene
    """The same knowledge, ready to draw, with the last step's events."""
    sheets: list[dict[str, Any]]
    """By seat: your fighters as `kq sheet` gives them. The others are empty."""
    notes: NotRequired[list[Note]]
    """With `explain`: one for each of `options`."""
    unavailable: NotRequired[list[Unavailable]]
    """With `explain`."""


@with_config(OPEN_ENDED)
class BotDescription(TypedDict, total=False):
    about: str
    difficulty: str
    """In a word."""
    rank: int
    """1 is the weakest."""
    same_as: str
    """The bot for which this is another name."""


class BotEntry(BotDescription):
    name: str
    rulesets: list[str]


class BotList(TypedDict):
    protocol: Literal[1]
    bots: list[BotEntry]
    levels: list[str]
    """Any bot can be named with one of these, as in `tactician#easy`. In a URL's path, `#` is `%23`."""


@with_config(OPEN_ENDED)
class LineUp(TypedDict):
    """A team's size. If it is the same in every game, also its name and a line on each fighter."""

    fewest: int
    most: int
    name: NotRequired[str]
    fighters: NotRequired[list[str]]


class LineUps(TypedDict):
    teams: dict[Team, LineUp]
    rosters: dict[str, LineUp]


class ScenarioEntry(TypedDict):
    name: str
    about: str
    ruleset: str
    title: str
    teams: list[Team]
    rosters: list[str]
    line_ups: LineUps
    objective: NotRequired[str]
    defender: NotRequired[Team]


class ScenarioList(TypedDict):
    protocol: Literal[1]
    scenarios: list[ScenarioEntry]


@with_config(CLOSED)
class RulesetEntry(TypedDict):
    protocol: Literal[1]
    name: str
    title: str
    version: int
    steps: list[str]
    actions: list[str]
    floors: list[str]
    events: list[str]
    hints: dict[str, str]
    """A sentence for new players on each verb and step."""


class Done(TypedDict):
    protocol: Literal[1]


@with_config(CLOSED)
class Failure(TypedDict):
    protocol: Literal[1]
    status: int
    """As in HTTP."""
    field: str
    """Such as `view.fighters[2].at`; empty if no one field is at fault."""
    error: str
