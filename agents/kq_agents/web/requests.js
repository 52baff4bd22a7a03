// Calling the server, and keeping one press of a button to one deed.

const SLOW_MS = 4000;
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 24;

function announce(words, kind = "", retry) {
  const button = retry && html("button", { onclick: retry }, "Try again");
  Object.assign(refill(byId("trouble"), words, button), { hidden: !words, className: `trouble ${kind}` });
}

async function request(method, path, body) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const answer = fetch(`v1/${path}`, { method, headers, body: body && JSON.stringify(body) });
  const [response, reply] = await answer.then(async (response) => [response, await response.json()]).catch(() => {
    throw new Error("The server did not answer. Is kq serve still running?");
  });
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: reply.status, field: reply.field });
  return reply;
}

// A request that the player is waiting for.
async function call(...parts) {
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    announce("Still waiting for the server. The first use of a game or an opponent can take a minute.", "patience");
  }, SLOW_MS);
  try {
    return await request(...parts);
  } finally {
    clearTimeout(timer);
    if (late) announce("");
  }
}

const isGone = (error) => error.status === 404 && error.field === "match";

// An order redraws the page at once, so the second half of a double click would land on the next one. So would a held key.
function ignoreRepeats() {
  let last = { timeStamp: -Infinity };
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event) => {
    const control = event.target.closest("button, [role=button]");
    if (!control || control.closest("#transport")) return;
    const { timeStamp, clientX: x, clientY: y } = event;
    const again = control === last.control || (event.detail > 0 && Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK_PIXELS);
    if (again && timeStamp - last.timeStamp < DOUBLE_CLICK_MS) swallow(event);
    else last = { timeStamp, x, y, control };
  };
  addEventListener("click", onClick, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), true);
}
