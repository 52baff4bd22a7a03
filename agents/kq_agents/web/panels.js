// Beside the board: the clock, the objective, the fighters' cards and the story so far.

const badge = (card) => html("span", { class: `badge ${card.team} ${card.status}` }, initials(card.name));

// A scenario that is named after its ruleset goes by the game's title.
const battleName = (scenario, ruleset, title) => (scenario === ruleset ? title : titled(scenario));

function showTitle(scenario, { name, title }) {
  refill(byId("title"), html("b", {}, battleName(scenario, name, title)), scenario !== name && html("span", {}, "under the rules of ", title));
}

function showClock(scene, over) {
  const wait = scene.fire_round - scene.round;
  const fire = wait <= 0 ? "The fire is closing in" : `Fire in ${wait} round${wait > 1 ? "s" : ""}`;
  const tip = "The edge of the map catches fire, and it spreads inward. Whoever ends a round in it is hurt.";
  refill(
    byId("clock"),
    html("span", { class: "chip" }, `Round ${scene.round}`, !over && html("b", {}, titled(scene.step))),
    scene.fire_round > 0 && !over && html("span", { class: `chip ${wait <= 3 ? "hot" : ""}`, title: tip }, fire),
  );
}

function showObjective({ objective }) {
  byId("objective").hidden = !objective;
  refill(byId("objective"), objective?.says);
}

function inWords(value) {
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  if (value && typeof value === "object") return Object.entries(value).map(([key, each]) => `${spaced(key)} ${inWords(each)}`).join(", ");
  return String(value ?? "");
}

function fighterCard(card, seat, sheet, open) {
  const lost = card.last_seen != null;
  const state = { unseen: "Not seen yet", dead: "Dead", gone: "Out of the fight" }[card.status];
  const facts = Object.entries(sheet).filter(([key, value]) => key !== "name" && inWords(value));
  const face = [
    badge(card),
    html(
      "span",
      { class: "about" },
      html("b", {}, card.name ?? "Unknown"),
      html("small", {}, state ?? card.caption),
      lost && html("small", { class: "stale" }, `Last seen in round ${card.last_seen}`),
      card.vigour != null && html("span", { class: `meter ${card.vigour < 0.35 ? "low" : ""}`, "--share": card.vigour }),
    ),
  ];
  const attributes = { class: `card ${card.team} ${card.status} ${lost ? "remembered" : ""}`, "data-seat": seat };
  if (!facts.length) return html("div", attributes, html("div", { class: "face" }, face));
  const rows = facts.map(([key, value]) => [html("dt", {}, spaced(key)), html("dd", {}, inWords(value))]);
  return html("details", { ...attributes, open }, html("summary", { class: "face" }, face), html("dl", {}, rows));
}

// `players` names each team's player. `sheets` is by seat.
function showCards(scene, players, sheets) {
  const open = [...byId("cards").querySelectorAll("[open]")].map((node) => Number(node.dataset.seat));
  const teams = Object.entries(players).map(([team, player]) => {
    const cards = scene.fighters.map(
      (card, seat) => card.team === team && card.status !== "absent" && fighterCard(card, seat, sheets[seat], open.includes(seat)),
    );
    return html("div", { class: `team ${team}` }, html("h2", {}, html("b", {}, team), player), cards);
  });
  refill(byId("cards"), teams);
}

// Events in runs, each of which makes one sentence.
function sentences(events) {
  const runs = [];
  for (const event of events) {
    if (runs.length && (!event.says || /^[,;:]/.test(event.says))) runs.at(-1).push(event);
    else if (event.says) runs.push([event]);
  }
  return runs;
}

function withoutRepeats(phrases) {
  const counted = [];
  for (const phrase of phrases.filter(Boolean)) {
    if (counted.at(-1)?.phrase === phrase) counted.at(-1).times++;
    else counted.push({ phrase, times: 1 });
  }
  return counted.map(({ phrase, times }) => (times > 1 ? `${phrase} (${times} times)` : phrase)).join("");
}

function storyLine(run, fighters) {
  const [first] = run;
  const attributes = { class: `line ${fighters[first.actor]?.team ?? ""} ${first.kind === "moved" ? "slight" : ""} ${first.kind === "died" ? "grave" : ""}` };
  const words = withoutRepeats(run.map((event) => event.says));
  const rolled = run.filter((event) => event.kind !== "moved" && Object.keys(event.values).length);
  if (!rolled.length) return html("p", attributes, words);
  const numbers = (event) => Object.entries(event.values).map(([name, value]) => html("span", { class: "die" }, spaced(name), html("b", {}, value)));
  const rows = rolled.map((event) => html("p", { class: "dice" }, html("i", {}, spaced(event.kind)), numbers(event)));
  return html("details", attributes, html("summary", { title: "Show the dice" }, words), rows);
}

// One step of the story: `before` is the scene in which it was declared.
function chapter(before, after) {
  const lines = sentences(after.events).map((run) => storyLine(run, after.fighters));
  return lines.length > 0 && html("section", {}, html("h3", {}, `Round ${before.round} · ${spaced(before.step)}`), lines);
}

const verdictOf = (outcome) => ({ draw: "A draw", undecided: "Time ran out" })[outcome] ?? `${titled(outcome)} wins`;
