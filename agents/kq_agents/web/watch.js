// The replay viewer.

const replay = JSON.parse(byId("data").textContent);
const last = replay.frames.length - 1;
const board = new Board(byId("board"), byId("legend"));
const CHAPTERS = 60; // of the story are shown, back from the present step
let [position, eyes, run] = [0, "truth", null];

// The file leaves out a map while it is unchanged.
replay.frames.forEach(({ scenes }, index) => {
  for (const name in scenes) scenes[name].map ??= replay.frames[index - 1].scenes[name].map;
});

const sceneAt = (index) => replay.frames[index].scenes[eyes];

function showPanels() {
  const scene = sceneAt(position);
  const ended = position === last && replay.outcome != null;
  const known = (sheet, seat) => (eyes === "truth" || scene.fighters[seat].team === eyes ? sheet : {});
  const steps = Array.from({ length: Math.min(position, CHAPTERS) }, (_, back) => position - back);
  showClock(sceneAt(Math.max(0, position - 1)), ended); // the step whose traces are on the board
  showObjective(scene);
  showCards(scene, replay.players, replay.sheets.map(known));
  refill(byId("log"), steps.map((index) => chapter(sceneAt(index - 1), sceneAt(index))));
  refill(byId("progress"), `Step ${position} of ${last}`, ended && html("b", { class: replay.outcome }, verdictOf(replay.outcome)));
  byId("scrub").value = position;
  for (const button of byId("eyes").children) button.setAttribute("aria-pressed", button.value === eyes);
}

function pause() {
  run = null;
  byId("play").textContent = "Play";
}

function jump(index) {
  pause();
  position = Math.max(0, Math.min(last, index));
  board.show(sceneAt(position));
  showPanels();
}

async function play() {
  if (position === last) jump(0);
  const mine = (run = {});
  byId("play").textContent = "Pause";
  while (run === mine && position < last) {
    const speed = Number(byId("speed").value);
    if (!(await board.advance(sceneAt(position + 1), speed))) return;
    position++;
    showPanels();
    const eventful = sceneAt(position).events.some((event) => event.kind !== "moved");
    await new Promise((resolve) => setTimeout(resolve, (eventful || STILL.matches ? 650 : 60) / speed));
  }
  if (run === mine) pause();
}

function watchAs(name) {
  const playing = run;
  eyes = name;
  jump(position);
  if (playing && position < last) play();
}

const toggle = () => (run ? jump(position) : play());

document.title = `KillQuest replay: ${replay.setup.scenario}`;
showTitle(replay.setup.scenario, replay.rules);
refill(
  byId("eyes"),
  ["truth", ...Object.keys(replay.players)].map((name) =>
    html("button", { value: name, class: name, onclick: () => watchAs(name) }, name === "truth" ? "Everything" : `${titled(name)}'s view`),
  ),
);
byId("scrub").max = last;
byId("scrub").addEventListener("input", (event) => jump(Number(event.target.value)));
byId("play").addEventListener("click", toggle);
byId("back").addEventListener("click", () => jump(position - 1));
byId("forward").addEventListener("click", () => jump(position + 1));
addEventListener("keydown", (event) => {
  const act = { ArrowLeft: () => jump(position - 1), ArrowRight: () => jump(position + 1), " ": toggle }[event.key];
  if (act && !event.target.matches(event.key === " " ? "button, select, summary" : "input, select")) {
    event.preventDefault();
    act();
  }
});
jump(0);
