// The replay page.

const replay = JSON.parse(byId("data").textContent);
document.title = `KillQuest replay: ${replay.setup.scenario}`;
showTitle(replay.setup.scenario, replay.rules);
new Viewer(new Board(byId("board"), byId("legend")), new Story(byId("log"))).open(replay);
