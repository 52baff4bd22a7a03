// The reference frontend. All that it knows comes through the public protocol, by way of `call`.

const board = new Board(byId("board"), byId("legend"));
const ADVISERS = ["champion", "tactician", "hunter"];
let bots, scenarios, rules, state, orders;

async function call(method, path, body) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`v1/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("The server cannot be reached. Is kq serve still running?");
  });
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: reply.status });
  return reply;
}

// Do one thing at a time, and say so if it fails or is slow.
async function attempt(work) {
  if (document.body.ariaBusy === "true") return;
  const tell = (words, kind) => Object.assign(byId("trouble"), { textContent: words, hidden: !words, className: `trouble ${kind}` });
  const slow = setTimeout(() => tell("Getting ready. The first game of its kind is compiled, which can take a minute.", "patience"), 4000);
  document.body.ariaBusy = "true";
  try {
    await work();
    tell("");
  } catch (error) {
    if (error.status === 401) enter("unlock");
    tell(error.status === 401 && !sessionStorage.getItem("token") ? "" : error.message);
  } finally {
    clearTimeout(slow);
    document.body.ariaBusy = "false";
  }
}

function enter(screen) {
  for (const id of ["unlock", "lobby", "table"]) byId(id).hidden = id !== screen;
  byId("leave").hidden = screen !== "table";
  if (screen !== "table") for (const id of ["title", "clock"]) refill(byId(id));
  scrollTo(0, 0);
}

function offer(id, choices) {
  const kept = byId(id).value;
  refill(byId(id), choices.map(([value, words]) => html("option", { value, selected: value === kept }, words)));
}

function chooseScenario(scenario) {
  offer("team", scenario.teams.map((team) => [team, titled(team)]));
  offer("roster", [["", "As dealt"], ...scenario.rosters.map((name) => [name, titled(name)])]);
  offer("bot", bots.filter((bot) => bot.rulesets.includes(scenario.ruleset)).map((bot) => [bot.name, titled(bot.name)]));
}

async function arrive() {
  [{ bots }, { scenarios }] = await Promise.all([call("GET", "bots"), call("GET", "scenarios")]);
  const rank = ({ ruleset }) => scenarios.findIndex((each) => each.ruleset === ruleset);
  scenarios = scenarios.toSorted((a, b) => rank(a) - rank(b));
  const tile = (scenario, index) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name: "scenario", value: scenario.name, checked: index === 0, onchange: () => chooseScenario(scenario) }),
      html("i", {}, scenario.name === scenario.ruleset ? "A game of its own" : scenario.title),
      html("b", {}, battleName(scenario.name, scenario.ruleset, scenario.title)),
      html("small", {}, scenario.about),
    );
  refill(byId("scenarios"), byId("scenarios").firstChild, scenarios.map(tile));
  chooseScenario(scenarios[0]);
  enter("lobby");
  const match = sessionStorage.getItem("match");
  sessionStorage.removeItem("match");
  if (match) await sit(await call("GET", `matches/${match}`));
}

async function start() {
  const [scenario, team, bot, roster] = [byId("lobby").elements.scenario, byId("team"), byId("bot"), byId("roster")].map((input) => input.value);
  await sit(await call("POST", "matches", { scenario, team, bot, ...(roster && { roster }) }));
}

async function sit(opening) {
  rules = await call("GET", `rulesets/${opening.view.ruleset}`);
  sessionStorage.setItem("match", opening.match);
  enter("table");
  showTitle(opening.scenario, rules);
  refill(byId("log"));
  board.show(opening.scene);
  await takeIn(opening);
}

// Show a new state. Steps in which nobody has a choice are played without asking.
async function takeIn(next) {
  state = next;
  orders = new Orders(board, state, rules.hints);
  const teams = [...new Set([state.view.team, ...state.scene.fighters.map((card) => card.team)])];
  showClock(state.scene, state.outcome != null);
  showObjective(state.scene);
  showCards(state.scene, Object.fromEntries(teams.map((team) => [team, team === state.view.team ? "you" : state.bot])), state.sheets);
  showVerdict();
  if (state.outcome != null) return;
  if (orders.free.length) return orders.show();
  refill(byId("squad"));
  refill(byId("orders"), html("p", { class: "hint" }, "Your fighters have nothing to choose in this step."));
  await commit();
}

function showVerdict() {
  const { outcome, view, scene } = state;
  byId("table").classList.toggle("over", outcome != null);
  byId("verdict").hidden = outcome == null;
  if (outcome == null) return;
  const beaten = scene.fighters.some((card) => card.team === outcome);
  refill(
    byId("verdict"),
    html("h2", {}, outcome === view.team ? "Victory" : beaten ? "Defeat" : verdictOf(outcome)),
    html("p", {}, beaten ? `${verdictOf(outcome)} in round ${scene.round}.` : `Nobody had won by round ${scene.round}.`),
    html("button", { class: "primary", onclick: () => attempt(leave) }, "Play again"),
  );
}

async function commit() {
  const next = await call("POST", `matches/${state.match}`, { turn: state.turn, declarations: orders.declarations }).catch(
    // If the reply to a turn was lost, the match has moved on without us.
    (error) => (error.status === 409 ? call("GET", `matches/${state.match}`) : Promise.reject(error)),
  );
  byId("board").scrollIntoView({ block: "nearest" });
  await board.advance(next.scene);
  byId("log").prepend(chapter(state.scene, next.scene) || "");
  await takeIn(next);
}

async function suggest() {
  const able = (name) => bots.some((bot) => bot.name === name && bot.rulesets.includes(rules.name));
  const { declarations } = await call("POST", `bots/${ADVISERS.find(able)}`, { view: state.view });
  orders.give(...declarations);
}

async function leave() {
  if (state.outcome == null && state.turn > 0 && !confirm("Give up this battle?")) return;
  sessionStorage.removeItem("match");
  enter("lobby");
  await call("DELETE", `matches/${state.match}`).catch((error) => error.status === 404 || Promise.reject(error));
}

function unlock() {
  sessionStorage.setItem("token", byId("token").value.trim());
  return arrive();
}

const handlers = [["unlock", "submit", unlock], ["lobby", "submit", start], ["commit", "click", commit], ["suggest", "click", suggest], ["leave", "click", leave]];
for (const [id, kind, work] of handlers) {
  byId(id).addEventListener(kind, (event) => {
    event.preventDefault();
    attempt(work);
  });
}
attempt(arrive);
