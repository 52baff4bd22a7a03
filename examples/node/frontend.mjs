// A game with rules of its own, which borrows its blue team from `kq serve`. It needs Node 18, and no packages.
//
//     kq serve
//     node examples/node/frontend.mjs http://127.0.0.1:8000/v1/bots/hunter

const bot = process.argv[2] ?? "http://127.0.0.1:8000/v1/bots/hunter";
const LAMPLIGHT = 5; // it is night in our game: nobody sees farther

const map = { width: 8, height: 6 };
const gunslinger = (team, name, at) => ({
  team,
  at,
  hp: 9,
  roster: { name, stats: { dex: 18 }, gear: [".38 revolver"] }, // the nearest thing in KILLQUEST to one of ours
});
const fighters = [
  gunslinger("red", "Sheriff", [0, 0]),
  gunslinger("red", "Deputy", [0, 1]),
  gunslinger("blue", "Outlaw", [7, 5]),
  gunslinger("blue", "Rustler", [7, 4]),
];

const apart = (a, b) => Math.abs(a.at[0] - b.at[0]) + Math.abs(a.at[1] - b.at[1]);
const living = (team) => fighters.filter((each) => each.team === team && each.hp > 0);

// Tell the bot only what its team knows.
function known(fighter) {
  const { team, at, hp, roster } = fighter;
  if (hp <= 0) return { team, at, status: "dead" };
  const lit = living("blue").some((friend) => apart(friend, fighter) <= LAMPLIGHT);
  return lit ? { team, at, roster, state: { hp } } : { team };
}

async function ask(round, step) {
  const view = { ruleset: "killquest", team: "blue", round, step, map, fighters: fighters.map(known) };
  const response = await fetch(bot, { method: "POST", body: JSON.stringify({ protocol: 1, view }) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply.declarations;
}

function shoot(shooter, target) {
  if (shooter.hp <= 0 || target.hp <= 0) return;
  target.hp -= Math.max(1, LAMPLIGHT - apart(shooter, target));
  console.log(`${shooter.roster.name} shoots ${target.roster.name}${target.hp > 0 ? "" : " dead"}`);
}

for (let round = 1; round <= 60 && living("red").length && living("blue").length; round++) {
  for (const { seat, square } of await ask(round, "move")) {
    if (!square) continue;
    fighters[seat].at = square;
    console.log(`${fighters[seat].roster.name} moves to ${square}`);
  }
  for (const { seat, target } of await ask(round, "combat move")) {
    if (fighters[target]?.team === "red") shoot(fighters[seat], fighters[target]);
  }
  // Your player's turn would go here. Ours stand still, and shoot at whoever comes close.
  for (const lawman of living("red")) {
    const outlaw = living("blue").find((each) => apart(lawman, each) <= 2);
    if (outlaw) shoot(lawman, outlaw);
  }
}
console.log(!living("red").length ? "Blue wins" : !living("blue").length ? "Red wins" : "Nobody wins");
