// Watching a replay: on its own page, or on the play page once a game is over.

// The scenes of one view. A replay leaves out a map while it is unchanged.
function scenesOf(replay, eyes) {
  let map;
  return replay.frames.map(({ scenes }) => ({ ...scenes[eyes], map: (map = scenes[eyes].map ?? map) }));
}

class Viewer {
  constructor(board, story) {
    Object.assign(this, { board, story, replay: null, run: null });
    byId("scrub").addEventListener("input", (event) => this.jump(Number(event.target.value)));
    byId("play").addEventListener("click", () => this.toggle());
    byId("back").addEventListener("click", () => this.jump(this.position - 1));
    byId("forward").addEventListener("click", () => this.jump(this.position + 1));
    for (const kind of ["keydown", "keyup"]) addEventListener(kind, (event) => this.onKey(event));
  }

  open(replay) {
    Object.assign(this, { replay, position: 0, last: replay.frames.length - 1 });
    const views = replay.eyes ? [replay.eyes] : ["truth", ...Object.keys(replay.players)];
    const button = (name) =>
      html("button", { value: name, class: name, onclick: () => this.watchAs(name) }, name === "truth" ? "Everything" : `${titled(name)}'s view`);
    refill(byId("eyes"), views.map(button));
    byId("scrub").max = this.last;
    byId("transport").hidden = false;
    this.watchAs(views[0]);
  }

  close() {
    if (this.replay) this.jump(this.last);
    this.replay = null;
    byId("transport").hidden = true;
  }

  // Space always plays or pauses. A button with the focus would take the key's release for a click.
  onKey(event) {
    const act = { ArrowLeft: () => this.jump(this.position - 1), ArrowRight: () => this.jump(this.position + 1), " ": () => this.toggle() }[event.key];
    if (!act || !this.replay || event.altKey || event.target.matches(event.key === " " ? "select, summary" : "input, select")) return;
    event.preventDefault();
    if (event.type === "keydown") act();
  }

  showPanels() {
    const { replay, scenes, position, eyes } = this;
    const scene = scenes[position];
    const ended = position === this.last && replay.outcome != null;
    const known = (sheet, seat) => (eyes === "truth" || scene.fighters[seat].team === eyes ? sheet : {});
    showClock(scenes[Math.max(0, position - 1)], ended); // the step whose traces are on the board
    showObjective(scene);
    showCards(scene, replay.players, replay.sheets.map(known));
    this.story.tell(scenes, position);
    refill(byId("progress"), `Step ${position} of ${this.last}`, ended && html("b", { class: replay.outcome }, verdictOf(replay.outcome)));
    byId("scrub").value = position;
    for (const button of byId("eyes").children) button.setAttribute("aria-pressed", button.value === eyes);
  }

  pause() {
    this.run = null;
    byId("play").textContent = "Play";
  }

  jump(index) {
    this.pause();
    this.position = Math.max(0, Math.min(this.last, index));
    this.board.show(this.scenes[this.position]);
    this.showPanels();
  }

  async play() {
    if (this.position === this.last) this.jump(0);
    const mine = (this.run = {});
    byId("play").textContent = "Pause";
    while (this.run === mine && this.position < this.last) {
      const [speed, scene] = [Number(byId("speed").value), this.scenes[this.position + 1]];
      if (!(await this.board.advance(scene, speed))) return;
      this.position++;
      this.showPanels();
      const eventful = scene.events.some((event) => event.kind !== "moved");
      await new Promise((resolve) => setTimeout(resolve, (eventful || STILL.matches ? 650 : 60) / speed));
    }
    if (this.run === mine) this.pause();
  }

  toggle() {
    return this.run ? this.jump(this.position) : this.play();
  }

  watchAs(eyes) {
    const playing = this.run;
    Object.assign(this, { eyes, scenes: scenesOf(this.replay, eyes) });
    this.jump(this.position);
    if (playing && this.position < this.last) this.play();
  }
}
