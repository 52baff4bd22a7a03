// The reference frontend. All that it knows comes through the public protocol, by way of `call`.

const ADVISERS = ["champion", "tactician", "hunter"];
const MISSION_ADVISERS = ["tactician", "hunter"]; // a policy that was trained to fight takes no heed of an objective
const KEEP_ALIVE_MS = 45_000;
const board = new Board(byId("board"), byId("legend"));
const story = new Story(byId("log"));
const viewer = new Viewer(board, story);
let lobby, rules, state, scenes, orders; // `state` is null unless the server has the match on the table

const isBusy = () => document.body.ariaBusy === "true";
const isPlaying = () => Boolean(state) && state.outcome == null;

// Do one thing at a time, and say so if it fails.
async function attempt(work) {
  if (isBusy()) return;
  document.body.ariaBusy = "true";
  announce("");
  try {
    await work();
    setTimeout(follow);
  } catch (error) {
    if (error.status === 401) enter("unlock");
    if (isGone(error)) mourn();
    else if (error.status !== 401) announce(error.message, "", () => attempt(work));
    else if (sessionStorage.getItem("token")) announce(error.message);
  } finally {
    document.body.ariaBusy = "false";
  }
}

function enter(screen) {
  if (!byId(screen).hidden) return;
  viewer.close();
  for (const id of ["unlock", "lobby", "table"]) byId(id).hidden = id !== screen;
  byId("leave").hidden = screen !== "table";
  if (screen !== "table") for (const id of ["title", "clock"]) refill(byId(id));
  scrollTo(0, 0);
}

async function arrive() {
  lobby = new Lobby(await call("GET", "bots"), await call("GET", "scenarios"));
  const match = sessionStorage.getItem("match");
  await (match ? resume(match) : showLobby());
}

async function showLobby() {
  state = null;
  sessionStorage.removeItem("match");
  const look = (match) => call("GET", `matches/${match}`).catch((error) => (isGone(error) ? forgetGame(match) : Promise.reject(error)));
  enter("lobby");
  lobby.offerToResume([]);
  const kept = await Promise.all(savedMatches().map(look));
  lobby.offerToResume(kept.filter((each) => each && each.outcome == null), (match) => attempt(() => resume(match)));
}

async function start() {
  const opening = await call("POST", "matches", { ...lobby.wanted, explain: true });
  await sit(opening, [opening.scene]);
}

// The server has the whole game so far, as far as this team knew it.
async function resume(match) {
  sessionStorage.setItem("match", match);
  const present = await call("GET", `matches/${match}`);
  const replay = await call("GET", `matches/${match}/replay`);
  await sit(present, scenesOf(replay, replay.eyes).slice(0, present.turn + 1));
}

async function sit(present, past) {
  sessionStorage.setItem("match", present.match);
  saveGame(present, savedOrders(present));
  rules = await call("GET", `rulesets/${present.view.ruleset}`);
  scenes = past;
  enter("table");
  showTitle(present.scenario, rules);
  board.show(present.scene);
  takeIn(present);
  await playOn();
}

function takeIn(next) {
  state = next;
  const { scene, view, outcome } = state;
  const teams = [...new Set([view.team, ...scene.fighters.map((card) => card.team)])];
  orders = new Orders(board, state, rules.hints, () => saveGame(state, orders.declarations));
  story.tell(scenes);
  showClock(scene, outcome != null);
  showObjective(scene);
  showCards(scene, Object.fromEntries(teams.map((team) => [team, team === view.team ? "you" : state.bot])), state.sheets);
  if (outcome != null) return showVerdict();
  if (scene.ending) return conclude("Knocked out", ["You have nobody left in the fight. The others are playing it out."]);
  byId("table").classList.remove("over");
  byId("verdict").hidden = true;
  orders.restore(savedOrders(state));
}

// Steps in which nobody has a choice are played without asking.
async function playOn() {
  while (isPlaying() && !orders.free.length) await playTurn();
}

async function playTurn() {
  const { match, turn, scene } = state;
  const next = await call("POST", `matches/${match}`, { turn, declarations: orders.declarations }).catch((error) =>
    error.status === 409 ? null : Promise.reject(error),
  );
  if (!next) return resume(match); // another tab has played it, or our own reply was lost
  saveGame(next, savedOrders(next));
  scenes.push(next.scene);
  byId("board").scrollIntoView({ block: "nearest" });
  await (scene.ending ? board.show(next.scene) : board.advance(next.scene));
  takeIn(next);
}

async function commit() {
  await playTurn();
  await playOn();
}

async function suggest() {
  if (!orders.idle.length) return;
  const able = (name) => lobby.bots.some((bot) => bot.name === name && bot.rulesets.includes(rules.name));
  const adviser = (state.scene.objective ? MISSION_ADVISERS : ADVISERS).find(able);
  const { declarations } = await call("POST", `bots/${adviser}`, { view: state.view });
  orders.give(...declarations.filter(({ seat }) => orders.idle.includes(seat)));
}

// Put a last word in place of the orders.
function conclude(title, lines, ...ways) {
  const button = ([id, words, work], index) => html("button", { id, class: index ? "" : "primary", onclick: () => attempt(work) }, words);
  board.decorate([], []);
  byId("table").classList.add("over");
  refill(byId("verdict"), html("h2", {}, title), lines.filter(Boolean).map((line) => html("p", {}, line)), html("div", { class: "ways" }, ways.map(button)));
  byId("verdict").hidden = false;
  byId("verdict").focus();
}

function showVerdict() {
  const { outcome, view, scene } = state;
  const beaten = scene.fighters.some((card) => card.team === outcome);
  const fall = scenes.findIndex((each) => each.ending);
  conclude(
    outcome === view.team ? "Victory" : beaten ? "Defeat" : verdictOf(outcome),
    [scenes[fall - 1].round < scene.round && `You had nobody left after round ${scenes[fall - 1].round}.`, `Round ${scene.round}. ${scene.ending}.`],
    ["again", "Play another", leave],
    ["watch", "Watch this game", watch],
    ["download", "Download it", download],
  );
}

// The server no longer has the match.
function mourn() {
  forgetGame(sessionStorage.getItem("match"));
  sessionStorage.removeItem("match");
  state = null;
  const why = "The server was restarted, the game lay idle for too long, or it was given up in another tab.";
  if (!byId("table").hidden) return conclude("This game is gone", [why], ["again", "Start a new game", showLobby]);
  enter("lobby");
  lobby.offerToResume([]);
  announce(`Your game is gone. ${why}`, "patience");
}

async function watch() {
  viewer.open(await call("GET", `matches/${state.match}/replay`));
  byId("play").focus();
  viewer.play();
}

async function download() {
  const replay = await call("GET", `matches/${state.match}/replay`);
  const href = URL.createObjectURL(new Blob([JSON.stringify(replay)], { type: "application/json" }));
  html("a", { href, download: `killquest-${state.scenario}.json` }).click();
  announce("Saved. To watch it again, give the file to kq view.", "patience");
}

async function leave() {
  if (isPlaying() && state.turn > 0 && !confirm("Give up this battle?")) return;
  if (state) await call("DELETE", `matches/${state.match}`).catch((error) => isGone(error) || Promise.reject(error));
  if (state) forgetGame(state.match);
  await showLobby();
}

function unlock() {
  sessionStorage.setItem("token", byId("token").value.trim());
  return arrive();
}

// Keep in step with any other tab that has this match.
function follow() {
  if (!isPlaying() || isBusy()) return;
  const { match, turn } = state;
  const saved = savedGame(match);
  if (!saved || saved.turn > turn) attempt(() => resume(match));
  else if (saved.turn === turn && JSON.stringify(saved.declarations) !== JSON.stringify(orders.declarations)) orders.restore(saved.declarations);
}

// The server forgets an idle match, and one that is open on a screen is not idle.
function keepAlive() {
  if (!state) return;
  const { match } = state;
  request("GET", `matches/${match}`).catch((error) => isGone(error) && isPlaying() && state.match === match && !isBusy() && mourn());
}

const handlers = [["unlock", "submit", unlock], ["lobby", "submit", start], ["commit", "click", commit], ["suggest", "click", suggest], ["leave", "click", leave]];
for (const [id, kind, work] of handlers) {
  byId(id).addEventListener(kind, (event) => {
    event.preventDefault();
    attempt(work);
  });
}
addEventListener("storage", follow);
addEventListener("keydown", (event) => event.key === "Escape" && isPlaying() && !isBusy() && orders.focus && orders.look(null));
setInterval(keepAlive, KEEP_ALIVE_MS);
ignoreRepeats();
attempt(arrive);
