// A bot for any ruleset, which knows only the protocol. It needs Node 18, and no packages.
//
//     node examples/node/bot.mjs 8001
//     kq play http://127.0.0.1:8001 random --games 20
//
// With no port, it answers JSON lines on stdin instead.

import { createServer } from "node:http";
import { createInterface } from "node:readline";

// Take the likeliest attack; failing that, head for the nearest known enemy, or else for the middle.
function answer({ view, options }) {
  const enemies = view.fighters.filter((each) => each.team !== view.team && each.status === "alive");
  const goals = enemies.length ? enemies.map((each) => each.at) : [[view.map.width >> 1, view.map.height >> 1]];
  const visited = new Set(view.map.marks?.visited?.map(String));
  const away = ([x, y]) => Math.min(...goals.map(([gx, gy]) => Math.abs(gx - x) + Math.abs(gy - y)));

  function worth({ verb, square, target, chance }) {
    if (chance > 0.05 && view.fighters[target]?.team !== view.team) return chance;
    if (square) return -away(square) - (visited.has(String(square)) ? 3 : 0); // new ground leads round walls
    return verb === "reload" ? -100 : -200;
  }

  const best = new Map();
  for (const option of options) {
    if (!best.has(option.seat) || worth(option) > worth(best.get(option.seat))) best.set(option.seat, option);
  }
  return JSON.stringify({ protocol: 1, declarations: [...best.values()] });
}

if (process.argv[2] === undefined) {
  for await (const line of createInterface({ input: process.stdin })) console.log(answer(JSON.parse(line)));
} else {
  const server = createServer(async (request, response) => {
    try {
      const chunks = [];
      for await (const chunk of request) chunks.push(chunk);
      response.end(answer(JSON.parse(Buffer.concat(chunks))));
    } catch (error) {
      response.writeHead(400).end(error.message);
    }
  });
  server.listen(Number(process.argv[2]), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
}
