// Beside the board: the clock, the objective and the fighters' cards.

const badge = (card, seat) => html("span", { class: `badge ${card.team} ${card.status}` }, monogram(card, seat));
const factsOf = (card) => Object.entries(card.facts ?? {}).map(([label, words]) => html("small", { class: "fact" }, html("i", {}, label), " ", words));

// A scenario that is named after its ruleset goes by the game's title.
const battleName = (scenario, ruleset, title) => (scenario === ruleset ? title : titled(scenario));

function showTitle(scenario, { name, title }) {
  refill(byId("title"), html("b", {}, battleName(scenario, name, title)), scenario !== name && html("span", {}, "under the rules of ", title));
}

function showClock(scene, over) {
  const wait = scene.fire_round - scene.round;
  const fire = wait <= 0 ? "The fire is closing in" : `Fire in ${counted(wait, "round")}`;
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
  const start = Object.entries(sheet).filter(([key, value]) => key !== "name" && inWords(value));
  const face = [
    badge(card, seat),
    html(
      "span",
      { class: "about" },
      html("b", {}, card.name ?? "Unknown"),
      html("small", { class: "caption" }, state ?? card.caption),
      lost && html("small", { class: "stale" }, `Last seen in round ${card.last_seen}`),
      card.vigour != null && html("span", { class: `meter ${card.vigour < LOW ? "low" : ""}`, "--share": card.vigour }),
      html("span", { class: "facts" }, factsOf(card)),
    ),
  ];
  const attributes = { class: `card ${card.team} ${card.status} ${lost ? "remembered" : ""}`, "data-seat": seat };
  if (!start.length) return html("div", attributes, html("div", { class: "face" }, face));
  const rows = start.map(([key, value]) => [html("dt", {}, spaced(key)), html("dd", {}, inWords(value))]);
  return html("details", { ...attributes, open }, html("summary", { class: "face" }, face), html("h3", {}, "At the start"), html("dl", {}, rows));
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

const verdictOf = (outcome) => ({ draw: "A draw", undecided: "Time ran out" })[outcome] ?? `${titled(outcome)} wins`;
