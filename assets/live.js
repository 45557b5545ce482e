// The request loop. Dash would send every value of a drag and drop every superseded reply, so
// nothing would be drawn until the drag ended. Here one request is in flight, and the latest wins.
// callbacks/protocol.py names the fields of a request and of a reply.
(() => {
  const app = window.smoothscope;
  const CONTINUOUS = new Set(["smoothing", "noise", "size", "probe", "pick", "move"]);
  const SLOW_MS = 400;
  const RETRY_MS = 1500;
  const MOST_TRIES = 2;
  const GIVEN_UP = "The server could not answer that, so it was undone. Try other settings.";

  const digests = {};
  const known = new Map(); // Each control's value as last seen, to tell a person's change from ours.
  let waiting = [];
  let inFlight = null;
  let answered = [];
  let slowTimer;
  let count = 0;
  let failures = 0;
  let apology = "";
  let dragging = false;
  let draftShown = false;

  app.change = (name, value) => {
    if (name === "open" || name === "turn") app.stopPlaying();
    if (CONTINUOUS.has(name) && waiting.at(-1)?.name === name) waiting.pop();
    waiting.push({ name, value });
    send();
  };

  // Goes back to an earlier state, but leaves the theme and the size of type as they now are.
  app.restore = (link) => {
    const keys = new URLSearchParams(link);
    keys.delete("theme");
    keys.delete("present");
    app.change("open", String(keys));
  };

  app.idle = () => !inFlight && !waiting.length;

  app.showControl = (id, props) => {
    const isHeld = typeof props.value === "number" && dragging;
    const moving = [...waiting, ...(inFlight?.changes ?? []), ...(isHeld ? answered : [])];
    const { value, ...rest } = props;
    if (moving.some(({ name }) => name === id) || JSON.stringify(value) === known.get(id)) {
      return rest;
    }
    known.set(id, JSON.stringify(value));
    return props;
  };

  function send() {
    if (inFlight || !waiting.length) return;
    const request = { id: ++count, changes: waiting.splice(0), token: app.uploads.token };
    inFlight = { ...request, arrivals: app.address.arrivals };
    const data = { ...request, link: app.link, dragging, shown: { ...digests } };
    app.dash.setProps("request", { data });
    slowTimer = setTimeout(() => app.say("status", "Working…"), SLOW_MS);
  }

  function receive(reply) {
    const sent = inFlight;
    answered = sent.changes.slice(0, reply.applied);
    putBack(sent.changes.slice(reply.applied));
    failures = 0;
    app.link = reply.link;
    app.lost = app.key("data") === "upload" && !reply.upload;
    Object.assign(digests, reply.digests);
    app.uploads.noteReply(sent.token, reply.upload);
    app.address.follow(sent, reply.link);
    if (answered.some(({ name }) => name === "play") && !app.key("drawn")) app.stopPlaying();
    if (!app.transferring) app.say("status", "");
    app.say("message", `${apology} ${reply.message}`.trim());
    apology = "";
    // A refused drag leaves its slider to be put back when it ends.
    draftShown = reply.draft || (dragging && Boolean(reply.message));
    send();
    finishDraft();
    app.draw(reply);
  }

  // Those made before the person went to another entry of the history no longer apply.
  function putBack(changes) {
    if (inFlight.arrivals === app.address.arrivals) waiting = [...changes, ...waiting];
    inFlight = null;
  }

  // What is too slow to follow the pointer exactly is drafted, and drawn in full on release.
  function finishDraft() {
    if (draftShown && !dragging && app.idle()) app.change("redraw", null);
  }

  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    const track = () => {
      dragging = type === "pointerdown";
      finishDraft();
    };
    addEventListener(type, track, { capture: true });
  }

  function sendAgain(status, changes = inFlight.changes) {
    app.say("status", status);
    putBack(changes);
    send();
    clearTimeout(slowTimer);
  }

  // An outage is waited out. A request that fails while the server is up is soon given up.
  async function recover() {
    const LOST = "The connection to the server is lost. Trying again…";
    app.say("status", LOST);
    await new Promise((done) => setTimeout(done, RETRY_MS));
    if (!(await app.serverIsUp()) || ++failures < MOST_TRIES) return sendAgain(LOST);
    failures = 0;
    app.say("message", (apology = GIVEN_UP));
    const wasRedraw = inFlight.changes.every(({ name }) => name === "redraw");
    sendAgain("", wasRedraw ? [] : [{ name: "redraw", value: null }]);
  }

  app.serverIsUp = () =>
    fetch(app.dash.url("health"), { cache: "no-store" }).then(
      ({ ok }) => ok,
      () => false,
    );

  addEventListener("popstate", () => {
    waiting = [];
    app.restore(app.address.arrive());
  });

  function controlMoved(id, value) {
    known.set(id, JSON.stringify(value));
    delete digests[`control.${id}`]; // So that a refused value is put back.
    const isSwitch = document.querySelector(`.switch[data-control="${id}"]`);
    const earlier = id === "data" && app.uploads.linkTo(value);
    if (earlier) app.restore(earlier);
    else app.change(id, isSwitch ? value.length > 0 : value);
  }

  app.dash.register({
    controlsMoved() {
      const { every, moved } = app.dash.controls();
      if (!known.size) {
        every.forEach(({ id, value }) => known.set(id, JSON.stringify(value)));
        app.mendWidgets();
        return app.change("open", app.address.arrive());
      }
      for (const { id, value } of moved) {
        if (JSON.stringify(value) !== known.get(id)) controlMoved(id, value);
      }
    },

    requestSettled(request, reply) {
      if (request.id !== inFlight?.id || inFlight.settled) return;
      inFlight.settled = true;
      clearTimeout(slowTimer);
      if (reply?.id !== inFlight.id) return void recover();
      if (!reply.busy) return receive(reply);
      app.say("status", reply.message);
      setTimeout(sendAgain, RETRY_MS, reply.message);
    },
  });
})();
