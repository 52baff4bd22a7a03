// The story so far, the latest step first.

// Events in runs, each of which makes one sentence. A volley at nobody is told once, not for each bullet.
function sentences(events) {
  const runs = [];
  events.forEach((event, index) => {
    if (!Object.keys(event.values).length && JSON.stringify(event) === JSON.stringify(events[index - 1])) return;
    if (runs.length && (!event.says || /^[,;:]/.test(event.says))) runs.at(-1).push(event);
    else if (event.says) runs.push([event]);
  });
  return runs;
}

function storyLine(run, fighters) {
  const [first] = run;
  const attributes = { class: `line ${fighters[first.actor]?.team ?? ""} ${first.kind === "moved" ? "slight" : ""} ${first.kind === "died" ? "grave" : ""}` };
  const words = run.map((event) => event.says).reduce((line, more) => line + (line.includes(":") ? more : more.replace(";", ":")));
  const rolled = run.filter((event) => event.kind !== "moved" && Object.keys(event.values).length);
  if (!rolled.length) return html("p", attributes, words);
  const numbers = (event) => Object.entries({ ...event.values, ...event.shown }).map(([name, value]) => html("span", { class: "die" }, spaced(name), html("b", {}, value)));
  const rows = rolled.map((event) => html("p", { class: "dice" }, html("i", {}, spaced(event.kind)), numbers(event)));
  return html("details", attributes, html("summary", { title: "Show the dice" }, words), rows);
}

// One step of the story: `before` is the scene in which it was declared.
function chapter(before, after) {
  const lines = sentences(after.events).map((run) => storyLine(run, after.fighters));
  if (after.ending && after.ending !== before.ending) lines.push(html("p", { class: "line grave" }, after.ending));
  return lines.length ? html("section", {}, html("h3", {}, `Round ${before.round} · ${spaced(before.step)}`), lines) : null;
}

class Story {
  constructor(log) {
    this.log = log;
  }

  // Tell the first `steps` steps of a list of scenes. Only what has changed since the last call is built.
  tell(scenes, steps = scenes.length - 1) {
    if (scenes !== this.scenes) Object.assign(this, { scenes, chapters: [], log: refill(this.log) });
    const { chapters, log } = this;
    const top = log.firstChild;
    while (chapters.length > steps) chapters.pop()?.remove();
    while (chapters.length < steps) {
      chapters.push(chapter(scenes[chapters.length], scenes[chapters.length + 1]));
      if (chapters.at(-1)) log.prepend(chapters.at(-1));
    }
    if (log.firstChild !== top) log.scrollTop = 0;
  }
}
