// Puts the fragments of a reply in place. layouts/fragments.py says what each one holds.
(() => {
  const app = window.smoothscope;
  const fragments = (app.fragments = {});
  const written = new Map();
  let later = new Set();

  const all = (selector) => [...document.querySelectorAll(selector)];

  // Decoded once, so that Plotly sees the same array when only the layout has changed.
  function unpack(_, value) {
    if (value?.bdata === undefined || value.shape) return value;
    const text = atob(value.bdata);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Float64Array(bytes.buffer);
  }

  app.draw = (reply) => {
    const fresh = JSON.parse(reply.fragments, unpack);
    Object.assign(fragments, fresh);
    // A panel's fragments are placed together.
    for (const name of Object.keys(fresh)) later.add(name.split(".").slice(0, 2).join("."));
    // The frame and the first panel now; the rest once that is on screen.
    for (const name of ["page", "view", `panel.${fragments.view?.panels[0].name}`]) {
      if (later.delete(name)) place(name);
    }
    requestAnimationFrame(() => setTimeout(placeTheRest));
    if (reply.dialog) app.showDialog(reply.dialog);
    if (reply.image) app.saveImage(reply.image);
  };

  function placeTheRest() {
    const names = later;
    later = new Set();
    names.forEach(place);
    document.body.toggleAttribute("data-ready", true);
  }

  function place(name) {
    const [kind, key] = name.split(".");
    if (kind === "control") placeControl(key, fragments[name]);
    else if (kind === "panel") app.drawPanel(key);
    else if (name in PLACES) PLACES[name](fragments[name]);
    else app.dash.setProps(name, { children: fragments[name] });
  }

  function placeControl(id, control) {
    const group = document.querySelector(`[data-control="${id}"]`);
    group.classList.toggle("applies", control !== null);
    if (control === null) return;
    group.firstChild.textContent = control.label;
    const { value, ...settings } = control.props;
    const props = app.showControl(id, control.props);
    const differs = "value" in props || written.get(id) !== JSON.stringify(settings);
    if (differs) app.dash.setProps(id, props);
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

    view(arrangement) {
      for (const name of app.arrange(arrangement)) later.add(`panel.${name}`);
    },

    about: (words) => app.say("about", words),
    details: (words) => app.say("details", words),
  };
})();
