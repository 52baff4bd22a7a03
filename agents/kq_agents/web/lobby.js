// Choosing a battle, a side, a team and an opponent.

const FIRST_OPPONENT = "champion";
const FULL_STRENGTH = "hard";
const MISTAKES = { easy: "many mistakes", normal: "some mistakes", hard: "its best" };

function offer(id, choices, usual) {
  const kept = choices.some(([value]) => value === byId(id).value) ? byId(id).value : usual;
  refill(byId(id), choices.map(([value, words]) => html("option", { value, selected: value === kept }, words)));
}

const sizeOf = ({ fewest, most }) => (fewest === most ? String(most) : `${fewest} to ${most}`);

class Lobby {
  constructor({ bots, levels }, { scenarios }) {
    this.bots = bots.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
    this.scenarios = scenarios;
    const isMain = ({ name, ruleset }) => name === ruleset;
    const shelves = grouped(scenarios.toSorted((a, b) => isMain(b) - isMain(a)), (scenario) => (scenario.objective ? "Missions" : scenario.title));
    const shelf = ([title, each]) => html("fieldset", { class: "scenarios" }, html("legend", {}, title), each.map((scenario) => this.tile(scenario, title)));
    const rank = ([title]) => (title === scenarios[0].title ? 0 : title === "Missions" ? 1 : 2);
    refill(byId("scenarios"), [...shelves].toSorted((a, b) => rank(a) - rank(b)).map(shelf));
    for (const id of ["team", "roster", "bot"]) byId(id).onchange = () => this.brief();
    offer("level", levels.map((level) => [level, `${titled(level)}: ${MISTAKES[level]}`]), levels[0]);
    this.choose(scenarios[0]);
  }

  get wanted() {
    const [team, name, level, roster] = ["team", "bot", "level", "roster"].map((id) => byId(id).value);
    const bot = level === FULL_STRENGTH ? name : `${name}#${level}`;
    return { scenario: this.scenario.name, team, bot, ...(roster && { roster }) };
  }

  nameOf(name) {
    const scenario = this.scenarios.find((each) => each.name === name);
    return battleName(name, scenario?.ruleset, scenario?.title);
  }

  tile(scenario, shelf) {
    return html(
      "label",
      {},
      html("input", { type: "radio", name: "scenario", value: scenario.name, checked: scenario === this.scenarios[0], onchange: () => this.choose(scenario) }),
      shelf !== scenario.title && html("i", {}, scenario.title),
      html("b", {}, this.nameOf(scenario.name)),
      html("small", {}, scenario.about),
      scenario.objective && html("small", { class: "goal" }, scenario.objective),
    );
  }

  choose(scenario) {
    this.scenario = scenario;
    const role = (team) => (scenario.defender == null ? "" : team === scenario.defender ? ": defend" : ": attack");
    const able = this.bots.filter((bot) => bot.rulesets.includes(scenario.ruleset) && !bot.same_as);
    const named = (name) => [name, `${scenario.line_ups.rosters[name].name} (${sizeOf(scenario.line_ups.rosters[name])})`];
    const first = able.find((bot) => bot.name === FIRST_OPPONENT) ?? able[0];
    offer("team", scenario.teams.map((team) => [team, titled(team) + role(team)]));
    offer("roster", [["", "As dealt"], ...scenario.rosters.map(named)]);
    offer("bot", able.map((bot) => [bot.name, titled(bot.name) + (bot.difficulty ? ` (${bot.difficulty})` : "")]), first?.name);
    this.brief();
  }

  brief() {
    const [{ team, roster }, bot] = [this.wanted, byId("bot").value];
    const { teams, line_ups: lineUps } = this.scenario;
    const own = roster ? lineUps.rosters[roster] : lineUps.teams[team];
    const others = teams.filter((each) => each !== team).map((each) => sizeOf(lineUps.teams[each]));
    const short = teams.some((each) => each !== team && lineUps.teams[each].fewest > own.most);
    const about = this.bots.find((each) => each.name === bot)?.about;
    refill(
      byId("briefing"),
      html("p", { class: short ? "warning" : "" }, `You field ${sizeOf(own)} against ${others.join(" and ")}${short ? ", so you are outnumbered" : ""}.`),
      about && html("p", {}, html("b", {}, titled(bot)), `: ${about}`),
      html("p", {}, html("b", {}, own.name ?? "As dealt"), `: ${own.fighters?.join("; ") ?? "a new team is drawn for each game"}.`),
    );
  }

  // `states` are those of the player's unfinished matches.
  offerToResume(states, resume) {
    const row = ({ match, scenario, bot, scene }) =>
      html(
        "p",
        { class: "panel" },
        html("span", {}, "Unfinished: ", html("b", {}, this.nameOf(scenario)), ` against ${bot}, in round ${scene.round}.`),
        html("button", { type: "button", class: "primary", onclick: () => resume(match) }, "Resume"),
      );
    refill(byId("unfinished"), states.map(row));
  }
}
