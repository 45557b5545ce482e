// Puts the parts of a reply in place. This is the one writer of everything that the page shows.
(() => {
  const app = window.smoothscope;
  const ADDRESS_DELAY_MS = 150; // Browsers limit how often the address may change.
  const MOVES = new Set(["open", "data", "upload", "view"]);
  const parts = (app.parts = {});
  const written = new Map();
  let later = new Set();
  let addressTimer;
  let addressed;

  const all = (selector) => [...document.querySelectorAll(selector)];
  const slots = () => all("[data-slot]").map((panel) => panel.dataset.slot);

  // Decoded once, so that Plotly sees the same array when only the layout has changed.
  function unpack(_, value) {
    if (value?.bdata === undefined || value.shape) return value;
    const text = atob(value.bdata);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Float64Array(bytes.buffer);
  }

  app.draw = (reply) => {
    const fresh = JSON.parse(reply.parts, unpack);
    Object.assign(parts, fresh);
    for (const name of Object.keys(fresh)) {
      later.add(name.startsWith("control.") ? name : name.split(".")[0]);
    }
    // The frame and the main plot now; the rest once that is on screen.
    for (const name of ["page", "grid", "headings", slots()[0]]) {
      if (later.delete(name)) place(name);
    }
    requestAnimationFrame(() => setTimeout(placeTheRest));
    app.say("message", reply.message);
    document.getElementById("view").toggleAttribute("data-stale", Boolean(reply.stale));
    placeAddress();
    if (reply.dialog) app.showDialog(reply.dialog);
    if (reply.image) app.saveImage(reply.image);
  };

  // A move to other data, another view or a lesson's step can be undone with the Back button.
  function placeAddress() {
    const [before, now] = [addressed, (addressed = `?${app.link}`)];
    clearTimeout(addressTimer);
    if (before && before !== now && app.answered.some(([name]) => MOVES.has(name))) {
      history.replaceState(null, "", before);
      history.pushState(null, "", now);
    } else {
      addressTimer = setTimeout(() => history.replaceState(null, "", now), ADDRESS_DELAY_MS);
    }
  }

  addEventListener("popstate", () => {
    clearTimeout(addressTimer);
    addressed = null;
    app.change("open", location.search);
  });

  function placeTheRest() {
    const names = later;
    later = new Set();
    names.forEach(place);
    document.body.toggleAttribute("data-ready", true);
  }

  function place(name) {
    if (name.startsWith("control.")) placeControl(name.split(".")[1], parts[name]);
    else if (slots().includes(name)) placeFigure(name);
    else if (name in PLACES) PLACES[name](parts[name]);
    else app.setProps(name, { children: parts[name] });
  }

  function placeFigure(slot) {
    // Plotly writes into the layout that it is given.
    const layout = { ...structuredClone(parts[`${slot}.layout`]), images: parts[`${slot}.images`] };
    app.setProps(slot, { figure: { data: parts[`${slot}.data`], layout } });
    const canvas = document.querySelector(`[data-slot="${slot}"] .canvas`);
    canvas.dataset.action = layout.meta?.action ?? "";
  }

  function placeControl(id, control) {
    const group = document.querySelector(`[data-control="${id}"]`);
    group.classList.toggle("applies", control !== null);
    if (control === null) return;
    group.firstChild.textContent = control.label;
    const { value, ...settings } = control.props;
    const props = app.showControl(id, control.props);
    if ("value" in props || written.get(id) !== JSON.stringify(settings)) app.setProps(id, props);
    written.set(id, JSON.stringify(settings));
  }

  const PLACES = {
    page({ view, theme, presented, conditions }) {
      document.documentElement.dataset.theme = theme;
      document.documentElement.toggleAttribute("data-present", presented !== null);
      document.getElementById("presenting").setAttribute("aria-pressed", presented !== null);
      for (const tab of all("nav button")) {
        tab.setAttribute("aria-current", tab.id === `tab-${view}` ? "page" : "false");
      }
      for (const element of all("[data-when]")) {
        element.classList.toggle("applies", conditions.includes(element.dataset.when));
      }
      for (const group of all("[data-control]")) {
        group.classList.toggle("presented", presented?.includes(group.dataset.control) ?? false);
      }
      if (!conditions.includes("play")) app.stopPlaying();
    },

    grid: (template) => document.getElementById("view").style.setProperty("--grid", template),

    headings(headings) {
      all("[data-slot]").forEach((panel, place) => {
        panel.classList.toggle("applies", place < headings.length);
        const [title, caption, formula, legend] = panel.firstChild.children;
        [title.textContent, caption.textContent] = headings[place] ?? ["", ""];
        caption.title = caption.textContent;
        legend.replaceChildren(...(headings[place]?.[3] ?? []).map(app.legendEntry));
        formula.hidden = !headings[place]?.[2];
      });
    },

    about: (words) => app.say("about", words),
    details: (words) => app.say("details", words),
  };
})();
