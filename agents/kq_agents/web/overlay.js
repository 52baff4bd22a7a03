// What is laid over the board while orders are given. Each function takes the step's `Orders`.

// `label` is for those who cannot see the board, and `option` is sketched while the thing is pointed at.
function pressable(orders, label, act, option) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  };
  return { role: "button", tabindex: 0, "aria-label": label, onclick: act, onkeydown, ...sketching(orders, option) };
}

function sketching(orders, option) {
  const [draw, clear] = [() => orders.board.sketch(option && plan(orders, option)), () => orders.board.sketch()];
  return { onpointerenter: draw, onfocus: draw, onpointerleave: clear, onblur: clear };
}

// Where an order goes, what it would cover, and when.
function plan({ fighters, board }, option) {
  const ends = option.path ?? [option.square ?? fighters[option.target]?.at].filter(Boolean);
  if (!ends.length) return null;
  const points = [fighters[option.seat].at, ...ends].map(middle);
  const [cx, cy] = points.at(-1);
  const margin = Math.min(2 * CELL, (board.scene.map.width * CELL) / 2);
  return svg(
    "g",
    { class: `plan ${option.path ? "" : "aimed"}` },
    option.area && svg("path", { class: `area ${option.harmful ? "harmful" : ""}`, d: boxes(option.area) }),
    svg("polyline", { points: points.join(" ") }),
    svg("circle", { cx, cy, r: 5 }),
    option.fuse && svg("text", { x: Math.max(margin, Math.min(cx, board.scene.map.width * CELL - margin)), y: cy - 28 }, option.fuse),
  );
}

function litSquare(orders, option, kind) {
  const words = [orders.words(option), option.warning].filter(Boolean).join(". ");
  const centre = { transform: corner(option.square), x: CELL / 2, y: CELL / 2, cx: CELL / 2, cy: CELL / 2, r: 3 };
  return svg(
    "g",
    { class: `reach ${kind} ${option.warning ? "risky" : ""}`, "data-action": option.action, ...pressable(orders, words, () => orders.give(option), option) },
    svg("title", {}, words),
    svg("rect", { transform: corner(option.square), x: 2, y: 2, width: CELL - 4, height: CELL - 4, rx: 6 }),
    option.warning ? svg("text", centre, "!") : svg("circle", centre),
  );
}

// A square with anyone on it is pressed as a whole, however many share it.
function occupiedSquare(orders, crowd) {
  const { at } = orders.fighters[crowd[0]];
  const words = crowd.map((seat) => [orders.fighters[seat].name, orders.fighters[seat].caption].filter(Boolean).join(": ")).join("\n");
  const look = { class: `occupied ${same(orders.focus?.at, at) ? "chosen" : ""}`, "data-at": at, d: boxes([at]) };
  return svg("path", { ...look, ...pressable(orders, words, () => orders.pressSquare(at, crowd)) }, svg("title", {}, words));
}

function doorway(orders, door) {
  const near = orders.atDoor(door).length > 0;
  const attributes = pressable(orders, `The door ${door[2]} of ${place(door.slice(0, 2))}`, () => orders.look({ door }));
  return svg("path", { class: `doorway ${near ? "near" : ""}`, d: edgeLine(door, 10), ...attributes, tabindex: near ? 0 : -1 });
}

function ring({ board }, seat, kind, ...parts) {
  const { point, scale } = board.spots[seat];
  return svg("g", { class: `ring ${kind}`, transform: `translate(${point}) scale(${scale})` }, svg("circle", { r: 19 }), parts);
}

// One ring for each enemy token that can be attacked, with the best odds against it.
function sights(orders) {
  const { fighters, board } = orders;
  const attacks = orders.open.filter((option) => option.target != null && !orders.options.has(option.target) && board.spots[option.target]);
  return [...grouped(attacks, (option) => board.spots[option.target].pile[0])].map(([seat, options]) => {
    const best = Math.max(...options.map((option) => option.chance ?? -1));
    const y = board.spots[seat].point[1] > middle(fighters[seat].at)[1] + 1 ? 24 : -20; // clear of others in the square
    return ring(orders, seat, "sights", best >= 0 && [svg("rect", { x: -16, y: y - 6, width: 32, height: 12, rx: 6 }), svg("text", { y }, percent(best))]);
  });
}

function overlay(orders) {
  const { board, seat, focus, open } = orders;
  const plans = [[...orders.given.values()].map((option) => plan(orders, option)), seat != null && ring(orders, seat, "held")];
  if (focus?.throwing) {
    const bySquare = new Map(focus.throwing.map((option) => [String(option.square), option]));
    return board.decorate([...bySquare.values()].map((option) => litSquare(orders, option, "target")), plans);
  }
  const doors = (board.scene.map.doors ?? []).map((door) => doorway(orders, door));
  const occupied = crowds(orders.fighters).map((crowd) => occupiedSquare(orders, crowd));
  board.decorate(open.filter(isMove).map((option) => litSquare(orders, option, "")), [plans, sights(orders), occupied, doors]);
}
