// One step's orders: which fighter is in hand, what it may do, and what each has been told.

const isMove = (option) => option.verb === "move";
const isThrow = (option) => Boolean(option.area && option.square);

class Orders {
  // `state` is a MatchState with notes, and `hints` the ruleset's. `onChange` is called whenever an order is given.
  constructor(board, state, hints, onChange) {
    const { fighters, step } = state.scene;
    Object.assign(this, { board, hints, onChange, fighters, step, unavailable: state.unavailable, given: new Map() });
    const explained = state.options.map((option, index) => ({ hint: hints[option.verb], ...option, ...state.notes[index] }));
    this.options = grouped(explained, (option) => option.seat);
    this.free = [...this.options.keys()].filter((seat) => this.options.get(seat).length > 1);
    this.seat = null;
    this.focus = null; // a square, a door or a kind of throw, to which the menu is narrowed
  }

  get declarations() {
    return [...this.given.values()].map(({ seat, action }) => ({ seat, action }));
  }

  get idle() {
    return this.free.filter((seat) => !this.given.has(seat));
  }

  get open() {
    return this.options.get(this.seat) ?? [];
  }

  // Take these as all the orders so far.
  restore(declarations) {
    const find = ({ seat, action }) => [seat, this.options.get(seat).find((option) => option.action === action)];
    this.given = new Map(declarations.map(find));
    this.pick(this.idle[0] ?? null);
  }

  give(...declarations) {
    this.restore([...this.declarations, ...declarations]);
    this.onChange();
  }

  pick(seat) {
    [this.seat, this.focus] = [seat, null];
    this.show();
  }

  look(focus) {
    this.focus = focus;
    this.show();
    if (focus) byId(focus.throwing ? "board" : "orders").scrollIntoView({ block: "nearest" });
  }

  // A lone teammate is picked at once, unless the press could mean something else. Nothing is ordered without a menu.
  pressSquare(at, crowd) {
    const meant = this.open.some((option) => crowd.includes(option.target) || (isMove(option) && same(option.square, at)));
    if (crowd.length === 1 && this.options.has(crowd[0]) && !meant) this.pick(crowd[0]);
    else this.look({ at, crowd });
  }

  // The options that name a door's side of the fighter's own square, or of the square that they are aimed at.
  atDoor(door) {
    const faces = (edge) => [edge.slice(0, 2), beyond(edge)].map(String).sort().join(" ");
    const sided = this.open.filter((option) => option.detail in SIDES && !option.area);
    return sided.filter((option) => faces([...(option.square ?? this.fighters[this.seat].at), option.detail]) === faces(door));
  }

  words(option) {
    if (option.target != null) return `${option.label}: ${this.fighters[option.target].name}`;
    return option.square ? `${option.label} ${isMove(option) ? "to" : "at"} ${place(option.square)}` : option.label;
  }

  show() {
    const focused = document.activeElement;
    const caution = (option) => html("li", {}, html("b", {}, `${this.fighters[option.seat].name} — ${this.words(option)}. `), option.warning);
    overlay(this);
    refill(byId("squad"), [...this.options.keys()].map((seat) => this.tab(seat)));
    refill(byId("orders"), menu(this)).scrollTop = 0;
    refill(byId("cautions"), [...this.given.values()].filter((option) => option.warning).map(caution));
    const idle = this.idle.length;
    refill(byId("commit"), "Play the turn", idle > 0 && html("small", {}, `${idle} will wait`)).classList.toggle("ready", idle === 0);
    byId("suggest").ariaDisabled = String(idle === 0);
    if (!focused.getClientRects().length || focused === document.body) byId("orders").firstChild.focus({ preventScroll: true });
  }

  tab(seat) {
    const { name } = this.fighters[seat];
    const attributes = { class: this.given.has(seat) ? "done" : "", "aria-pressed": String(seat === this.seat), "aria-label": name, title: name };
    return html("button", { ...attributes, onclick: () => this.pick(seat) }, badge(this.fighters[seat], seat));
  }
}
