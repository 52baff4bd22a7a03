// A game with a tile map and rules of its own, which borrows its blue team from `kq serve`.
// It needs Node 18, and no packages.
//
//     kq serve
//     node examples/node/frontend.mjs http://127.0.0.1:8000/v1/bots/champion [MAP.txt]
//
// Our rules: one unit to a tile. Each round blue moves, blue shoots, and then red shoots. An order that breaks them is an error.

import { readFileSync } from "node:fs";

const bot = process.argv[2] ?? "http://127.0.0.1:8000/v1/bots/champion";
const TOWN = `
  ..1....#........
  .1.....#..###...
  ...##.....#.....
  ...##..~~.#..#..
  .......~~....#..
  .###.........#2.
  ...#...#......22`;
const grid = (process.argv[3] ? readFileSync(process.argv[3], "utf8") : TOWN).trim().split(/\s+/);
const ROUNDS = 400;
const LAMPLIGHT = 6; // it is night: nobody sees farther
const GUNSLINGER = { max_hp: 100, move: 3, range: 4, accuracy: 0.8, damage: 35 };

const tiles = grid.flatMap((row, y) => [...row].map((sign, x) => ({ sign, at: [x, y] })));
const startingOn = (digit, team) =>
  tiles.filter(({ sign }) => sign === digit).map(({ at }, index) => ({ name: `${team} ${index + 1}`, team, at, hp: 100 }));
const units = [...startingOn("1", "red"), ...startingOn("2", "blue")];

const living = (team) => units.filter((each) => each.hp > 0 && (!team || each.team === team));
const apart = ([ax, ay], [bx, by]) => Math.abs(ax - bx) + Math.abs(ay - by);
const signAt = ([x, y]) => grid[y]?.[x] ?? "#";
const occupied = (at, among) => among.some((each) => apart(each.at, at) === 0);

// Walls block sight, and water does not.
function sees(a, b) {
  const steps = 2 * apart(a.at, b.at);
  const along = (step) => a.at.map((start, axis) => Math.round(start + ((b.at[axis] - start) * step) / steps));
  return steps <= 2 * LAMPLIGHT && Array.from({ length: steps }).every((_, step) => signAt(along(step)) !== "#");
}
const targetsOf = (unit) =>
  living().filter((other) => other.team !== unit.team && apart(unit.at, other.at) <= GUNSLINGER.range && sees(unit, other));

let luck = 1;
const chance = () => (luck = (luck * 48271) % 2147483647) / 2147483647; // seeded, so that a game repeats

function shoot(shooter, target) {
  if (target.hp <= 0) return;
  const hit = chance() < GUNSLINGER.accuracy;
  if (hit) target.hp -= GUNSLINGER.damage;
  console.log(`${shooter.name} ${hit ? "shoots" : "misses"} ${target.name}${target.hp > 0 ? "" : " dead"}`);
}

// Tell the bot only what its team sees now. `memory` holds the rest.
function known(unit) {
  const { team, at, hp } = unit;
  if (hp <= 0) return { team, at, status: "dead" };
  if (team === "red") return living("blue").some((friend) => sees(friend, unit)) ? { team, at, unit: { ...GUNSLINGER, hp } } : { team };
  const seen = living("red").filter((enemy) => sees(unit, enemy));
  return { team, at, unit: { ...GUNSLINGER, hp }, sees: seen.map((enemy) => units.indexOf(enemy)) };
}

let memory;
async function ask(round, step, options) {
  const view = { ruleset: "killquest", team: "blue", round, step, stacking: false, map: { grid }, fighters: units.map(known) };
  const response = await fetch(bot, { method: "POST", body: JSON.stringify({ protocol: 1, view, options, memory }) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  memory = reply.memory;
  return reply.declarations.filter(({ verb }) => verb !== "wait");
}

function check(allowed, order) {
  if (!allowed) throw new Error(`the bot broke our rules: ${JSON.stringify(order)}`);
}

let round = 0;
while (living("red").length && living("blue").length && ++round <= ROUNDS) {
  const taken = living().map(known).filter(({ at }) => at); // as far as the bot can know
  for (const order of await ask(round, "move", [{ verb: "wait" }, { verb: "move" }])) {
    const unit = units[order.seat];
    const path = [unit.at, ...(order.path ?? [])];
    const walkable = path.slice(1).every((at, step) => !"#~".includes(signAt(at)) && apart(at, path[step]) === 1);
    check(walkable && path.length <= GUNSLINGER.move + 1 && !occupied(path.at(-1), taken), order);
    taken.push({ at: path.at(-1) });
    unit.at = path.findLast((at) => !occupied(at, living())) ?? unit.at; // it stops short of an enemy that it had not seen
    console.log(`${unit.name} moves to ${unit.at}`);
  }
  const shots = living("blue").flatMap((unit) =>
    targetsOf(unit).map((target) => ({ seat: units.indexOf(unit), verb: "attack", target: units.indexOf(target) })),
  );
  // Holding fire gains nothing here, so `wait` is not offered: it is what a unit with no shot does.
  for (const order of await ask(round, "combat move", shots)) {
    check(shots.some(({ seat, target }) => seat === order.seat && target === order.target), order);
    shoot(units[order.seat], units[order.target]);
  }
  // Your player's turn would go here. Ours stands still, and shoots at whoever comes near.
  for (const unit of living("red")) {
    const target = targetsOf(unit).find((other) => apart(unit.at, other.at) <= 2);
    if (target) shoot(unit, target);
  }
}
console.log(`${!living("red").length ? "Blue" : !living("blue").length ? "Red" : "Nobody"} wins in round ${Math.min(round, ROUNDS)}`);
