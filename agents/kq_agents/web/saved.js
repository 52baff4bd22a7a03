// What the browser keeps of each unfinished game. All its tabs share this; which game a tab is playing is the tab's own.

const SAVED = "killquest game ";

const savedGame = (match) => JSON.parse(localStorage.getItem(SAVED + match));
const savedMatches = () => Object.keys(localStorage).filter((key) => key.startsWith(SAVED)).map((key) => key.slice(SAVED.length));
const forgetGame = (match) => localStorage.removeItem(SAVED + match);

function savedOrders({ match, turn }) {
  const saved = savedGame(match);
  return saved?.turn === turn ? saved.declarations : [];
}

// A tab that has fallen behind leaves the record alone.
function saveGame({ match, turn, outcome }, declarations) {
  if (outcome != null) forgetGame(match);
  else if (!(savedGame(match)?.turn > turn)) localStorage.setItem(SAVED + match, JSON.stringify({ turn, declarations }));
}
