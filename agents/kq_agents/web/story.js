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

// One step of the story: `before` is the scene in which it was declared. The first scene has none before it.
function chapter(before, after) {
  const lines = sentences(after.events).map((run) => storyLine(run, after.fighters));
  if (after.ending && after.ending !== before?.ending) lines.push(html("p", { class: "line grave" }, after.ending));
  const title = before ? `Round ${before.round} · ${spaced(before.step)}` : "On arrival";
  return lines.length ? html("section", {}, html("h3", {}, title), lines) : null;
}

class Story {
  constructor(log) {
    this.log = log;
  }

  // Tell a list of scenes as far as the one at `last`. Only what has changed since the last call is built.
  tell(scenes, last = scenes.length - 1) {
    if (scenes !== this.scenes) Object.assign(this, { scenes, chapters: [], log: refill(this.log) });
    const { chapters, log } = this;
    const top = log.firstChild;
    while (chapters.length > last + 1) chapters.pop()?.remove();
    while (chapters.length <= last) {
      chapters.push(chapter(scenes[chapters.length - 1], scenes[chapters.length]));
      if (chapters.at(-1)) log.prepend(chapters.at(-1));
    }
    if (log.firstChild !== top) log.scrollTop = 0;
  }
}
