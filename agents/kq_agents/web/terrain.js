// The map: floor, walls and what lies about. One square is CELL units wide.

const CELL = 40;
const SIDES = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

const beyond = ([x, y, side]) => [x + SIDES[side][0], y + SIDES[side][1]];
const corner = ([x, y]) => `translate(${x * CELL} ${y * CELL})`;
const middle = ([x, y]) => [(x + 0.5) * CELL, (y + 0.5) * CELL];
const boxes = (squares) => squares.map(([x, y]) => `M${x * CELL} ${y * CELL}h${CELL}v${CELL}h${-CELL}z`).join("");
const wash = () => svg("rect", { class: "wash", width: CELL, height: CELL });
const glyph = (d) => svg("path", { class: "glyph", d });

// For each mark: its name in the legend, and its drawing.
const MARKS = {
  dark: ["Dark", () => [wash(), glyph("M33 5a5 5 0 1 0 3 8a6 6 0 0 1-3-8z")]],
  noxious: ["Gas", () => [wash()]],
  burning: ["Fire", () => [wash(), glyph("M20 9c1 6 8 8 8 15a8 8 0 0 1-16 0c0-3 2-5 3-7c1 2 1 3 3 3c1-4-1-7 2-11z")]],
  cloud: ["Cloud", () => [wash(), glyph("M12 27a5 5 0 0 1 0-10a8 8 0 0 1 15-1a5.5 5.5 0 0 1 1 11z")]],
  loot: ["Loot", () => [glyph("M4 29h10v7H4zM7 26h4v2H7z")]],
  prize: ["Prize", () => [glyph("M20 9l3.3 7.2l7.7.8l-5.8 5.3l1.7 7.7l-6.9-4l-6.9 4l1.7-7.7l-5.8-5.3l7.7-.8z")]],
  danger: ["About to explode", () => [glyph("M31 25a6 6 0 1 0 .1 0zM32 25l2-4l2 1l-2 4z")]],
};
const EDGE_NAMES = { walls: "Wall", doors: "Door", hazards: "Dangerous edge" };

function markTile(name) {
  return svg("g", { class: `mark ${name}` }, svg("title", {}, MARKS[name][0]), MARKS[name][1]());
}

// The pages know no ruleset, so a floor's look comes from its name alone.
function floorTile(name, hazardous) {
  const words = spaced(name).split(" ").slice(-3);
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 997, 7);
  return svg(
    "g",
    { class: `feature ${hazardous ? "hazardous" : ""}`, "--hue": hazardous ? 28 : 140 + (hash % 150) },
    svg("title", {}, titled(name) + (hazardous ? " (a hazard)" : "")),
    svg("rect", { x: 1, y: 1, width: CELL - 2, height: CELL - 2 }),
    words.map((word, line) => {
      const squeezed = word.length > 6 && { textLength: CELL - 6, lengthAdjust: "spacingAndGlyphs" };
      return svg("text", { x: CELL / 2, y: CELL / 2 + 11 * line - 5.5 * (words.length - 1), ...squeezed }, word);
    }),
  );
}

function waterTiles(squares) {
  const ripples = squares.map(([x, y]) => `M${x * CELL + 7} ${y * CELL + 14}q4-4 8 0t8 0m-6 13q4-4 8 0t8 0`).join("");
  return svg("g", { class: "water" }, svg("title", {}, "Water: it can be seen and shot across, but not entered"), svg("path", { d: boxes(squares) }), svg("path", { class: "ripples", d: ripples }));
}

// The outer ring shows round a fighter who stands there.
function goalTile(at) {
  const rings = [19, 8].map((r) => svg("circle", { cx: CELL / 2, cy: CELL / 2, r }));
  return svg("g", { class: "goal", transform: corner(at) }, wash(), rings);
}

function edgeLine([x, y, side], inset = 0) {
  const [dx, dy] = SIDES[side];
  const [left, top] = [(x + (dx > 0)) * CELL, (y + (dy > 0)) * CELL];
  return dx ? `M${left} ${top + inset}v${CELL - 2 * inset}` : `M${left + inset} ${top}h${CELL - 2 * inset}`;
}

function edgePaths({ walls = [], doors = [], hazards = [] }) {
  const path = (kind, edges, inset) => svg("path", { class: kind, d: edges.map((edge) => edgeLine(edge, inset)).join("") });
  return [path("wall-shadow", [...walls, ...doors]), path("wall", [...walls, ...doors]), path("door", doors, 9), path("hazard-edge", hazards, 3)];
}

function legendEntry(words, drawing) {
  const floor = svg("path", { class: "floor", d: boxes([[0, 0]]) });
  return html("li", {}, svg("svg", { viewBox: `0 0 ${CELL} ${CELL}`, class: "board" }, floor, drawing), words);
}

class Terrain {
  constructor(map) {
    this.map = map;
    const rock = new Set((map.rock ?? []).map(String));
    this.water = map.water ?? [];
    this.squares = []; // floor and water
    for (let y = 0; y < map.height; y++) {
      for (let x = 0; x < map.width; x++) if (!rock.has(`${x},${y}`)) this.squares.push([x, y]);
    }
    const clear = new Set(this.squares.map(String));
    const round = (squares) => squares.flatMap((at) => Object.keys(SIDES).map((side) => [...at, side]));
    const rim = round(this.squares).filter((edge) => !clear.has(String(beyond(edge))));
    this.walls = [...rim, ...(map.walls ?? [])];
    const ways = (edge) => [`${edge.slice(0, 2)}>${beyond(edge)}`, `${beyond(edge)}>${edge.slice(0, 2)}`];
    this.barred = new Set([...this.walls, ...(map.doors ?? []), ...round(this.water)].flatMap(ways));
    const hazards = new Set((map.marks?.hazard ?? []).map(String));
    this.features = Object.entries(map.floors ?? {}).map(([name, squares]) => [name, squares, hazards.has(String(squares[0]))]);
    this.marks = Object.keys(MARKS).filter((name) => map.marks?.[name]?.length);
  }

  ground() {
    const ruler = (count, point) => Array.from({ length: count }, (_, index) => svg("text", { class: "ruler", ...point(index) }, index));
    return [
      svg("path", { class: "floor", d: boxes(this.squares) }),
      svg("path", { class: "floor odd", d: boxes(this.squares.filter(([x, y]) => (x + y) % 2)) }),
      this.water.length > 0 && waterTiles(this.water),
      ruler(this.map.width, (x) => ({ x: (x + 0.5) * CELL, y: -10 })),
      ruler(this.map.height, (y) => ({ x: -11, y: (y + 0.5) * CELL })),
    ];
  }

  things() {
    const placed = (at, tile) => svg("g", { transform: corner(at) }, tile);
    return [
      this.features.map(([name, squares, hazardous]) => squares.map((at) => placed(at, floorTile(name, hazardous)))),
      this.marks.map((name) => this.map.marks[name].map((at) => placed(at, markTile(name)))),
    ];
  }

  // Those that border no square in sight are dimmer.
  edges(sight) {
    const lit = (edge) => !sight || [edge, beyond(edge)].some(([x, y]) => sight[y]?.[x] === "1");
    const { doors = [], hazards = [] } = this.map;
    const those = (test) => edgePaths({ walls: this.walls.filter(test), doors: doors.filter(test), hazards: hazards.filter(test) });
    return [svg("g", { class: "unlit" }, those((edge) => !lit(edge))), those(lit)];
  }

  fog(sight) {
    return sight && svg("path", { class: "fog", d: boxes(this.squares.filter(([x, y]) => sight[y]?.[x] !== "1")) });
  }

  // Only what is on this map.
  legend(fogged) {
    const edge = (kind) => svg("g", { transform: `translate(0 ${CELL / 2})` }, edgePaths({ [kind]: [[0, 0, "north"]] }));
    return [
      fogged && legendEntry("Out of sight", svg("path", { class: "fog", d: boxes([[0, 0]]) })),
      Object.entries(EDGE_NAMES).map(([kind, words]) => Boolean(this.map[kind]?.length) && legendEntry(words, edge(kind))),
      this.water.length > 0 && legendEntry("Water", waterTiles([[0, 0]])),
      this.features.some(([, , hazardous]) => hazardous) && legendEntry("Hazard", floorTile("", true)),
      this.marks.map((name) => legendEntry(MARKS[name][0], markTile(name))),
    ];
  }

  // A short way round the walls for a token to glide along; a straight line if there is none.
  route(from, to) {
    const reached = new Map([[String(from), [from]]]);
    for (const path of reached.values()) {
      const [x, y] = path.at(-1);
      if (String([x, y]) === String(to)) return path;
      if (path.length > 12) break;
      for (const [dx, dy] of Object.values(SIDES)) {
        const next = [x + dx, y + dy];
        if (!reached.has(String(next)) && !this.barred.has(`${x},${y}>${next}`)) reached.set(String(next), [...path, next]);
      }
    }
    return [from, to];
  }
}
