// The list of orders beside the board. Each function takes the step's `Orders`.

const FEW = 3;

const heading = (words) => html("h2", { tabindex: -1 }, words);
const list = (...rows) => html("div", { class: "options" }, rows);
const goBack = (orders) => html("button", { class: "quiet", onclick: () => orders.look(null) }, "Back to all orders");

function row(attributes, words, ...notes) {
  return html("button", { class: "option", ...attributes }, html("span", {}, html("b", {}, words), notes));
}

function orderRow(orders, option, words = option.label) {
  const attributes = { "data-action": option.action, "aria-pressed": String(orders.given.get(option.seat) === option), onclick: () => orders.give(option) };
  const button = row(
    { ...attributes, ...sketching(orders, option) },
    words,
    html("small", {}, option.hint, option.fuse && ` ${option.fuse}.`),
    option.warning && html("small", { class: "warning" }, option.warning),
  );
  if (option.chance != null) button.append(html("span", { class: "odds", "--share": option.chance }, percent(option.chance), html("small", {}, option.odds ?? "to hit")));
  return button;
}

// Options that differ only in their detail share a row.
function chore(orders, options) {
  const [first] = options;
  if (options.length === 1 || options.some((option) => option.warning || option.chance != null || option.hint !== first.hint)) {
    return options.map((option) => orderRow(orders, option));
  }
  const chip = (option) => {
    const attributes = { "data-action": option.action, "aria-pressed": String(orders.given.get(option.seat) === option), onclick: () => orders.give(option) };
    return html("button", { ...attributes, ...sketching(orders, option) }, spaced(option.detail ?? option.label));
  };
  return html("div", { class: "option several" }, html("b", {}, titled(first.verb)), html("small", {}, first.hint), html("span", {}, options.map(chip)));
}

function throwRow(orders, throwing) {
  const [{ label, hint, verb }] = throwing;
  return row({ "data-throw": verb, onclick: () => orders.look({ throwing }) }, `${label}…`, html("small", {}, hint, " Aim it on the board."));
}

// Until a target is picked, only its likeliest option and the first few are listed.
function targetRows(orders, seat, options, all) {
  const card = orders.fighters[seat];
  const likeliest = options.reduce((best, option) => ((option.chance ?? 0) > (best.chance ?? 0) ? option : best), options[0]);
  const shown = all || options.length <= FEW + 1 ? options : [...new Set([likeliest, ...options])].slice(0, FEW);
  const more = html("button", { class: "quiet", onclick: () => orders.look({ at: card.at, crowd: [seat] }) }, `${options.length - FEW} more ways`);
  return [html("h3", {}, badge(card, seat), card.name, shown !== options && more), list(shown.map((option) => orderRow(orders, option)))];
}

function barred({ unavailable, seat }) {
  const rows = unavailable.filter((each) => each.seat === seat).map(({ label, reason }) => html("p", { class: "barred" }, html("b", {}, label), `: ${reason}`));
  return rows.length > 0 && [html("h3", {}, "Not possible now"), rows];
}

function wholeMenu(orders) {
  const { open, hints, step } = orders;
  const [moves, throws] = [open.filter(isMove), open.filter(isThrow)];
  const against = grouped(open.filter((option) => option.target != null && !isThrow(option)), (option) => option.target);
  const plain = open.filter((option) => !isMove(option) && !isThrow(option) && option.target == null);
  const ways = [moves.length && "a marked square to go there", [...against.keys()].some((seat) => !orders.options.has(seat)) && "a ringed enemy", "an action below"];
  return [
    html("p", { class: "hint" }, hints[step], moves.length > 0 && step !== "move" && [" ", moves[0].hint]),
    html("p", { class: "prompt" }, `Choose ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(ways.filter(Boolean))}.`),
    [...new Set(moves.map((option) => option.warning).filter(Boolean))].map((warning) => html("p", { class: "warning" }, `Squares marked ! are risky. ${warning}`)),
    [...against].map(([seat, options]) => targetRows(orders, seat, options, false)),
    against.size > 0 && html("h3", {}, "Or else"),
    list(
      [...grouped(throws, (option) => option.label).values()].map((options) => throwRow(orders, options)),
      [...grouped(plain, (option) => option.verb).values()].map((options) => chore(orders, options)),
    ),
    barred(orders),
  ];
}

function squareMenu(orders, { at, crowd }) {
  const occupant = (seat) => [
    targetRows(orders, seat, orders.open.filter((option) => option.target === seat), true),
    html("p", { class: "hint" }, orders.fighters[seat].caption),
    orders.options.has(seat) && list(row({ "data-pick": seat, onclick: () => orders.pick(seat) }, `Give orders to ${orders.fighters[seat].name}`)),
  ];
  const moves = orders.open.filter((option) => isMove(option) && same(option.square, at));
  return [list(moves.map((option) => orderRow(orders, option, orders.words(option)))), crowd.filter((seat) => seat !== orders.seat).map(occupant), barred(orders)];
}

function doorMenu(orders, door) {
  const options = orders.atDoor(door);
  const nearer = orders.open.filter((option) => isMove(option) && [door.slice(0, 2), beyond(door)].some((at) => same(at, option.square)));
  return [
    html("h3", {}, `The door ${door[2]} of ${place(door.slice(0, 2))}`),
    options.length === 0 && html("p", { class: "prompt" }, "Nothing can be done to it in this step. A fighter who stands beside it can try when it is time to act."),
    list(options.map((option) => orderRow(orders, option)), nearer.map((option) => orderRow(orders, option, `${orders.words(option)}, beside it`))),
    barred(orders),
  ];
}

function throwMenu([{ label, hint, fuse }]) {
  return [
    html("h3", {}, label),
    html("p", { class: "hint" }, hint, fuse && ` ${fuse}.`),
    html("p", { class: "prompt" }, "Choose an orange square to aim at. The board shows what it would cover, if it lands there. One marked ! would cover your own fighters."),
  ];
}

function summary(orders) {
  const line = (option) => row({ onclick: () => orders.pick(option.seat) }, `${orders.fighters[option.seat].name} — ${orders.words(option)}`);
  return [html("p", { class: "hint" }, "Play the turn, or pick a fighter to change its order."), list([...orders.given.values()].map(line))];
}

function menu(orders) {
  const { seat, focus } = orders;
  const card = orders.fighters[seat];
  const top = card ? [heading(`Orders for ${card.name}`), html("p", { class: "facts" }, factsOf(card))] : heading("Orders are ready");
  if (!focus) return [top, card ? wholeMenu(orders) : summary(orders)];
  return [top, focus.throwing ? throwMenu(focus.throwing) : focus.door ? doorMenu(orders, focus.door) : squareMenu(orders, focus), goBack(orders)];
}
