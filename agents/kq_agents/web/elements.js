// Building elements. Strings become text nodes and never markup, so no name can be anything but text.

const byId = (id) => document.getElementById(id);

function dress(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  return refill(node, children);
}

function refill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child !== false && child != null) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => dress(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const spaced = (name) => String(name).replaceAll("_", " ");
const titled = (name) => spaced(name).replace(/^./, (letter) => letter.toUpperCase());
const percent = (chance) =>
  chance > 0 && chance < 0.01 ? "<1%" : chance < 1 && chance > 0.99 ? ">99%" : `${Math.round(100 * chance)}%`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const place = (at) => `(${at.join(", ")})`;
const same = (here, there) => String(here) === String(there);

// A fighter's initial and seat, so that no two are alike.
const monogram = (card, seat) => (card.name ? [...card.name][0].toUpperCase() + (seat + 1) : "?");

function grouped(things, keyOf) {
  const groups = new Map(things.map((thing) => [keyOf(thing), []]));
  for (const thing of things) groups.get(keyOf(thing)).push(thing);
  return groups;
}
