// One step's orders: which fighter is in hand, what it may do, and what each has been told.

const FEW = 3;

function grouped(options, key) {
  const groups = new Map(options.map((option) => [option[key], []]));
  for (const option of options) groups.get(option[key]).push(option);
  return groups;
}

class Orders {
  // `state` is a MatchState, and `hints` the ruleset's.
  constructor(board, state, hints) {
    Object.assign(this, { board, hints, fighters: state.scene.fighters, step: state.scene.step, given: new Map(), aim: null });
    this.options = grouped(state.options, "seat");
    this.free = [...this.options.keys()].filter((seat) => this.options.get(seat).length > 1);
    this.seat = this.free[0] ?? null;
  }

  get declarations() {
    return [...this.given.values()].map(({ seat, action }) => ({ seat, action }));
  }

  pick(seat) {
    [this.seat, this.aim] = [seat, null];
    this.show();
  }

  give(...declarations) {
    for (const { seat, action } of declarations) this.given.set(seat, this.options.get(seat).find((option) => option.action === action));
    this.pick(this.free.find((seat) => !this.given.has(seat)) ?? null);
  }

  // With one thing to do to a fighter, do it; with several, list only those.
  aimAt(target, options) {
    if (options.length === 1) return this.give(options[0]);
    this.aim = target;
    this.show();
    byId("orders").scrollIntoView({ block: "nearest" });
  }

  words(option) {
    const object = option.square ? `to (${option.square.join(", ")})` : spaced(option.detail ?? "");
    return `${titled(option.verb)}${option.target == null ? ` ${object}` : `: ${this.fighters[option.target].name}`}`.trim();
  }

  show() {
    const open = this.options.get(this.seat) ?? [];
    const against = grouped(open.filter((option) => option.target != null), "target");
    this.showOnBoard(open, against);
    refill(byId("squad"), [...this.options.keys()].map((seat) => this.tab(seat)));
    refill(byId("orders"), this.seat == null ? this.summary() : this.menu(open, against));
    byId("orders").scrollTop = 0;
    const idle = this.free.filter((seat) => !this.given.has(seat)).length;
    refill(byId("commit"), "Play the turn", idle > 0 && html("small", {}, `${idle} will wait`));
    byId("commit").classList.toggle("ready", idle === 0);
  }

  tab(seat) {
    const attributes = { class: this.given.has(seat) ? "done" : "", "aria-pressed": String(seat === this.seat), "aria-label": this.fighters[seat].name };
    return html("button", { ...attributes, title: this.fighters[seat].name, onclick: () => this.pick(seat) }, badge(this.fighters[seat]));
  }

  summary() {
    const row = (option) => this.button(option, `${this.fighters[option.seat].name} — ${this.words(option)}`, () => this.pick(option.seat));
    return [
      html("h2", {}, "Orders are ready"),
      html("p", { class: "hint" }, "Play the turn, or pick a fighter to change its order."),
      html("div", { class: "options" }, [...this.given.values()].map(row)),
    ];
  }

  menu(open, against) {
    const aimed = [...against].filter(([seat]) => this.aim == null || seat === this.aim);
    const ways = [open.some((option) => option.square) && "a dotted square to go there", [...against.keys()].some((seat) => !this.options.has(seat)) && "a ringed enemy"];
    const plain = open.filter((option) => !option.square && option.target == null);
    return [
      html("h2", {}, `Orders for ${this.fighters[this.seat].name}`),
      html("p", { class: "hint" }, this.hints[this.step] ?? ""),
      html("p", { class: "prompt" }, `Choose ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format([...ways.filter(Boolean), "an action below"])}.`),
      aimed.map(([seat, options]) => this.attacks(seat, options)),
      aimed.length > 0 && html("h3", {}, "Or else"),
      html("div", { class: "options" }, [...grouped(plain, "verb").values()].map((options) => this.chore(options))),
    ];
  }

  // Until a target is picked, only its likeliest option and the first few are listed.
  attacks(seat, options) {
    const likeliest = options.reduce((best, option) => ((option.chance ?? 0) > (best.chance ?? 0) ? option : best));
    const few = [...new Set([likeliest, ...options])].slice(0, FEW);
    const shown = this.aim == null && options.length > FEW + 1 ? few : options;
    const more = html("button", { class: "quiet", onclick: () => this.aimAt(seat, options) }, `${options.length - FEW} more ways`);
    return [
      html("h3", {}, badge(this.fighters[seat]), this.fighters[seat].name, shown !== options && more),
      html("div", { class: "options" }, shown.map((option) => this.button(option, titled(option.verb)))),
    ];
  }

  // Options that differ only in their detail share a row.
  chore(options) {
    const [first] = options;
    if (options.length === 1) return this.button(first, this.words(first));
    const chip = (option) =>
      html("button", { "aria-pressed": String(this.given.get(option.seat) === option), onclick: () => this.give(option) }, spaced(option.detail));
    return html("div", { class: "option several" }, html("b", {}, titled(first.verb)), html("small", {}, this.hints[first.verb] ?? ""), html("span", {}, options.map(chip)));
  }

  button(option, words, onclick = () => this.give(option)) {
    const chosen = this.seat != null && this.given.get(option.seat) === option;
    return html(
      "button",
      { class: "option", "data-action": option.action, "aria-pressed": String(chosen), onclick },
      html("span", {}, html("b", {}, words), this.seat != null && html("small", {}, this.hints[option.verb] ?? "")),
      option.chance != null && html("span", { class: "odds", "--share": option.chance }, percent(option.chance), html("small", {}, "to hit")),
    );
  }

  showOnBoard(open, against) {
    const { spots } = this.board;
    const pressable = (label, act) => ({
      role: "button", tabindex: 0, "aria-label": label, onclick: act, onkeydown: (event) => event.key === "Enter" && act(),
    });
    const onToken = (seat, attributes, ...parts) =>
      svg("g", { ...attributes, transform: `translate(${spots[seat].point}) scale(${spots[seat].scale})` }, svg("circle", { r: 19 }), parts);
    const squares = open.filter((option) => option.square).map((option) =>
      svg(
        "g",
        { class: "reach", ...pressable(this.words(option), () => this.give(option)) },
        svg("rect", { transform: corner(option.square), x: 2, y: 2, width: CELL - 4, height: CELL - 4, rx: 6 }),
        svg("circle", { transform: corner(option.square), cx: CELL / 2, cy: CELL / 2, r: 3 }),
        this.arrow(option),
      ),
    );
    const own = [...this.options.keys()].map((seat) =>
      onToken(seat, { class: `handle ${seat === this.seat ? "held" : ""}`, ...pressable(this.fighters[seat].name, () => this.pick(seat)) }),
    );
    const enemies = [...against].filter(([seat]) => !this.options.has(seat)).map(([seat, options]) => {
      const best = Math.max(...options.map((option) => option.chance ?? -1));
      const y = spots[seat].point[1] > middle(this.fighters[seat].at)[1] + 1 ? 29 : -25; // clear of others in the square
      const label = best >= 0 && [svg("rect", { x: -17, y: y - 7.5, width: 34, height: 15, rx: 7.5 }), svg("text", { y }, percent(best))];
      return onToken(seat, { class: "sights", ...pressable(`Aim at ${this.fighters[seat].name}`, () => this.aimAt(seat, options)) }, label);
    });
    this.board.decorate(squares, [[...this.given.values()].map((option) => this.arrow(option)), own, enemies]);
  }

  arrow(option) {
    const ends = option.path ?? [this.fighters[option.target]?.at].filter(Boolean);
    if (!ends.length) return null;
    const points = [this.fighters[option.seat].at, ...ends].map(middle);
    const [cx, cy] = points.at(-1);
    return svg("g", { class: `plan ${option.path ? "" : "aimed"}` }, svg("polyline", { points: points.join(" ") }), svg("circle", { cx, cy, r: 5 }));
  }
}
