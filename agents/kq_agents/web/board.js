// The board: draws a scene, and animates the events that led to it.

const TOKEN = 14;
const CROWDED = 4; // fighters in one square
const LOW = 0.35; // of a life
const ROUNDING = { red: TOKEN, blue: 7, green: 3, gold: 10 }; // teams differ in shape as well as colour
const STILL = matchMedia("(prefers-reduced-motion: reduce)");
const shifted = ([x, y], scale = 1) => `translate(${x}px, ${y}px) scale(${scale})`;

// `pile` is how many fighters it stands for.
function token(card, seat, pile = 1) {
  const kind = `token ${card.team} ${card.status} ${card.last_seen == null ? "" : "remembered"}`;
  const tip = svg("title", {}, pile > 1 ? `${pile} fighters` : [card.name, card.caption ?? card.status].filter(Boolean).join(": "));
  if (card.status === "dead") return svg("g", { class: kind }, tip, svg("path", { d: "M-8-8l16 16M8-8l-16 16" }));
  const body = svg("rect", { class: "body", x: -TOKEN, y: -TOKEN - 1, width: 2 * TOKEN, height: 2 * TOKEN, rx: ROUNDING[card.team] });
  if (pile > 1) return svg("g", { class: `${kind} pile` }, tip, body, svg("text", { y: -1 }, `×${pile}`));
  const bar = { x: -TOKEN, y: TOKEN + 1, height: 4, rx: 2 };
  return svg(
    "g",
    { class: kind },
    tip,
    body,
    svg("text", { y: -1 }, monogram(card, seat)),
    svg("rect", { class: "drained", ...bar, width: 2 * TOKEN }),
    svg("rect", { class: `life ${card.vigour < LOW ? "low" : ""}`, ...bar, width: 2 * TOKEN * (card.vigour ?? 0) }),
  );
}

// The seats of the living, in a list for each square that has any.
function crowds(fighters) {
  const standing = [...fighters.keys()].filter((seat) => fighters[seat].status === "alive" && fighters[seat].at);
  return [...grouped(standing, (seat) => String(fighters[seat].at)).values()];
}

// Where each token stands, and how large it is. A few in a square shrink and spread out, and more pile up by team.
function spots(fighters) {
  const found = fighters.map((card, seat) => (card.status === "dead" && card.at ? { point: middle(card.at), scale: 1, pile: [seat] } : null));
  for (const crowd of crowds(fighters)) {
    const [x, y] = middle(fighters[crowd[0]].at);
    const piles = [...grouped(crowd, (seat) => (crowd.length < CROWDED ? seat : `${fighters[seat].team} ${"last_seen" in fighters[seat]}`)).values()];
    piles.forEach((pile, index) => {
      const angle = 2 * Math.PI * (index / piles.length + 5 / 8);
      const radius = piles.length > 1 ? 6 + 2.2 * piles.length : 0;
      for (const seat of pile) found[seat] = { point: [x + radius * Math.cos(angle), y + radius * Math.sin(angle)], scale: radius ? 0.7 : 1, pile };
    });
  }
  return found;
}

function rollCall(crowd, fighters) {
  return html("li", { class: "crowd" }, `At ${place(fighters[crowd[0]].at)}:`, crowd.map((seat) => html("span", {}, badge(fighters[seat], seat), fighters[seat].name)));
}

function shot(from, to, team) {
  const [[x1, y1], [x2, y2]] = [from ?? to, to].map(middle);
  return svg("g", { class: `shot ${team}` }, svg("line", { x1, y1, x2, y2, pathLength: 1 }), svg("circle", { cx: x2, cy: y2, r: 19 }));
}

function blast(event) {
  const [cx, cy] = middle(event.square);
  return svg("circle", { class: "blast", cx, cy, r: (event.blast + 0.5) * CELL });
}

// What an event looks like, given where everyone is; null if it has no picture.
function effect(event, fighters, places) {
  if (event.blast != null) return event.square && blast(event);
  const aimed = event.kind !== "died" && event.target != null && event.target !== event.actor && places[event.target];
  return aimed ? shot(event.square, places[event.target], fighters[event.actor]?.team ?? "unknown") : null;
}

class Board {
  constructor(root, legend) {
    this.root = root;
    this.legend = legend;
    const layers = ["ground", "fog", "goal", "things", "under", "edges", "traces", "tokens", "sketch", "over"];
    this.layers = Object.fromEntries(layers.map((name) => [name, root.appendChild(svg("g", { class: `layer-${name}` }))]));
    this.showing = 0;
  }

  // Draw a scene at once, with the traces of its shots and blasts. Any animation stops.
  show(scene) {
    this.showing++;
    this.scene = scene;
    if (this.terrain?.map !== scene.map) {
      this.terrain = new Terrain(scene.map);
      const [width, height] = [scene.map.width * CELL + 28, scene.map.height * CELL + 28];
      this.root.setAttribute("viewBox", `-20 -20 ${width} ${height}`);
      this.root.parentNode.style.setProperty("--aspect", width / height);
      refill(this.layers.ground, this.terrain.ground());
      refill(this.layers.things, this.terrain.things());
    }
    const examples = { "Last seen here": (card) => card.last_seen != null, Fallen: (card) => card.status === "dead" };
    const explained = Object.entries(examples).flatMap(([words, fits]) => scene.fighters.filter(fits).slice(0, 1).map((card) => [words, card]));
    const sample = ([words, card]) => legendEntry(words, svg("g", { transform: `translate(${middle([0, 0])})` }, token({ ...card, name: "" })));
    const goal = scene.objective?.square;
    refill(this.layers.goal, goal && goalTile(goal));
    refill(this.legend, this.terrain.legend(Boolean(scene.sight)), goal && legendEntry("Objective", goalTile([0, 0])), explained.map(sample));
    this.legend.append(...crowds(scene.fighters).filter((crowd) => crowd.length >= CROWDED).map((crowd) => rollCall(crowd, scene.fighters)));
    refill(this.layers.edges, this.terrain.edges(scene.sight));
    refill(this.layers.fog, this.terrain.fog(scene.sight));
    const places = scene.fighters.map((card) => card.at);
    const distinct = new Map(scene.events.map((event) => [`${event.actor} ${event.target} ${event.square} ${event.blast}`, event]));
    refill(this.layers.traces, [...distinct.values()].map((event) => effect(event, scene.fighters, places)));
    this.spots = spots(scene.fighters);
    this.tokens = this.spots.map((spot, seat) => (spot?.pile[0] === seat ? this.stand(scene.fighters[seat], seat, spot) : null));
    const fallen = (node) => node?.classList.contains("dead");
    refill(this.layers.tokens, this.tokens.filter(fallen), this.tokens.filter((node) => !fallen(node)));
    this.decorate([], []);
  }

  stand(card, seat, { point, scale, pile }) {
    const node = token(card, seat, pile.length);
    node.dataset.seat = seat;
    node.style.transform = shifted(point, scale);
    return node;
  }

  decorate(under, over) {
    refill(this.layers.under, under);
    refill(this.layers.over, over);
    this.sketch();
  }

  // What the order under the pointer would do.
  sketch(drawing) {
    refill(this.layers.sketch, drawing);
  }

  // Act out a scene's events from the one on show, then draw it. Resolves to false if it was interrupted.
  async advance(scene, speed = 1) {
    const [before, showing] = [this.scene, ++this.showing];
    const places = before.fighters.map((card, seat) => card.at ?? scene.fighters[seat].at);
    const pictured = scene.events.filter((event) => effect(event, scene.fighters, places)).length;
    const beat = Math.min(380, 2200 / (pictured + 1)) / speed;
    this.decorate([], []);
    refill(this.layers.traces);
    let walking = [];
    for (const event of STILL.matches ? [] : scene.events) {
      const drawing = effect(event, scene.fighters, places);
      if (event.kind === "moved" && event.square && event.actor != null) {
        walking.push(this.glide(event.actor, places[event.actor], event.square, 450 / speed));
        places[event.actor] = event.square;
      } else if (drawing) {
        await Promise.all(walking.splice(0));
        if (showing !== this.showing) return false;
        await this.flash(drawing, beat);
      }
      if (showing !== this.showing) return false;
    }
    await Promise.all(walking);
    if (showing !== this.showing) return false;
    this.show(scene);
    scene.fighters.forEach((card, seat) => {
      if ((card.vigour ?? 0) < before.fighters[seat].vigour) this.tokens[seat]?.classList.add("hurt");
    });
    return true;
  }

  glide(seat, from, to, duration) {
    const frames = this.terrain.route(from ?? to, to).map((at) => ({ transform: shifted(middle(at)) }));
    return this.tokens[seat]?.animate(frames, { duration, easing: "ease-in-out", fill: "forwards" }).finished;
  }

  async flash(drawing, duration) {
    drawing.classList.add("live");
    drawing.style.setProperty("--beat", `${duration}ms`);
    this.layers.over.append(drawing);
    await new Promise((resolve) => setTimeout(resolve, duration));
    drawing.remove();
  }
}
