// The request loop. Dash would send every value of a drag and drop every superseded reply, so
// nothing would be drawn until the drag ended. Here one request is in flight, and the latest wins.
// callbacks/protocol.py names the fields of a request and of a reply.
(() => {
  const app = window.smoothscope;
  const CONTINUOUS = new Set(["smoothing", "noise", "size", "probe", "pick", "drawn", "move"]);
  const SLOW_MS = 400;
  const RETRY_MS = 1500;

  const digests = {};
  const known = new Map(); // Each control's value as last seen, to tell a person's change from ours.
  let waiting = [];
  let inFlight = null;
  let slowTimer;
  let count = 0;
  let dragging = false;
  let draftShown = false;
  app.link = "";

  app.change = (name, value) => {
    if (CONTINUOUS.has(name) && waiting.at(-1)?.name === name) waiting.pop();
    waiting.push({ name, value });
    send();
  };

  app.idle = () => !inFlight && !waiting.length;

  app.showControl = (id, props) => {
    const isSlider = typeof props.value === "number";
    const moving = [...waiting, ...(inFlight?.changes ?? []), ...(isSlider ? app.answered : [])];
    const { value, ...rest } = props;
    if (moving.some(({ name }) => name === id) || JSON.stringify(value) === known.get(id)) {
      return rest;
    }
    known.set(id, JSON.stringify(value));
    return props;
  };

  function send() {
    if (inFlight || !waiting.length) return;
    inFlight = { id: ++count, changes: waiting.splice(0) };
    const { token = "" } = app.upload;
    app.dash.setProps("request", {
      data: { ...inFlight, link: app.link, token, dragging, shown: { ...digests } },
    });
    slowTimer = setTimeout(() => app.say("status", "Working…"), SLOW_MS);
  }

  function receive(reply) {
    app.answered = inFlight.changes.slice(0, reply.applied);
    waiting = [...inFlight.changes.slice(reply.applied), ...waiting];
    inFlight = null;
    app.link = reply.link;
    app.lost = reply.lost;
    Object.assign(digests, reply.digests);
    if (!app.transferring) app.say("status", "");
    draftShown = reply.draft;
    send();
    finishDraft();
    app.draw(reply);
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

  function retryLater() {
    app.say("status", "The connection to the server is lost. Trying again…");
    setTimeout(() => {
      waiting = [...inFlight.changes, ...waiting];
      inFlight = null;
      send();
      clearTimeout(slowTimer);
    }, RETRY_MS);
  }

  function start() {
    const shared = new URLSearchParams(location.hash.slice(1)).get("upload");
    app.upload = shared && shared !== app.upload.token ? { token: shared } : app.upload;
    app.mendWidgets();
    app.change("open", location.search);
  }

  app.dash.register({
    controlsMoved() {
      const { every, moved } = app.dash.controls();
      if (!known.size) {
        every.forEach(({ id, value }) => known.set(id, JSON.stringify(value)));
        return start();
      }
      for (const { id, value } of moved) {
        if (JSON.stringify(value) === known.get(id)) continue;
        known.set(id, JSON.stringify(value));
        delete digests[`control.${id}`]; // So that a refused value is put back.
        const isSwitch = document.querySelector(`.switch[data-control="${id}"]`);
        app.change(id, isSwitch ? value.length > 0 : value);
      }
    },

    requestSettled(request, reply) {
      if (request.id !== inFlight?.id || inFlight.failed) return;
      clearTimeout(slowTimer);
      if (reply?.id === inFlight.id) return receive(reply);
      inFlight.failed = true;
      retryLater();
    },
  });
})();
