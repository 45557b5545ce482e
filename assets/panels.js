// The panels on show: any number of them, each made when a view first names it.
(() => {
  const app = window.smoothscope;
  const CHART = `
    <div class="panel-head">
      <h2></h2><p></p>
      <button type="button" data-do="formula" aria-label="Show the formula">ƒ</button>
      <ul class="legend"></ul>
    </div>
    <div class="canvas" tabindex="0" role="application"><div><div class="graph"></div></div></div>`;
  const sections = new Map();

  const nameOf = (element) => element.closest("[data-panel]").dataset.panel;
  const resized = new ResizeObserver((entries) => {
    for (const { target: graph } of entries) {
      if (graph.data && !app.plotly.fitsItsBox(graph)) app.drawPanel(nameOf(graph));
    }
  });

  function create({ name, kind }) {
    const section = document.createElement("section");
    section.className = kind === "chart" ? "panel" : "readout";
    section.dataset.panel = name;
    if (kind === "chart") {
      section.innerHTML = CHART;
      section.querySelector("h2").id = `${name}-title`;
      section.querySelector(".canvas").setAttribute("aria-labelledby", `${name}-title`);
      section.querySelector("button").value = name;
      resized.observe(section.querySelector(".graph"));
    }
    return section;
  }

  function discard(name) {
    const graph = sections.get(name).querySelector(".graph");
    if (graph) {
      resized.unobserve(graph);
      app.plotly.discard(graph);
    }
    sections.get(name).remove();
    sections.delete(name);
  }

  function head(section, { title, caption, formula, legend }) {
    const [heading, words, button, entries] = section.querySelector(".panel-head").children;
    heading.textContent = title;
    words.textContent = words.title = caption;
    button.hidden = !formula;
    entries.replaceChildren(...legend.map(app.legendEntry));
  }

  // Links, tests and embedding pages find the first of each kind by these ids.
  function nameTheFirst(view, selector, id) {
    document.getElementById(id)?.removeAttribute("id");
    view.querySelector(selector)?.setAttribute("id", id);
  }

  // Gives the names of the panels that it had to make, which are still empty.
  app.arrange = ({ grid, panels }) => {
    const view = document.getElementById("view");
    const names = panels.map(({ name }) => name);
    const made = names.filter((name) => !sections.has(name));
    [...sections.keys()].filter((name) => !names.includes(name)).forEach(discard);
    view.style.setProperty("--grid", grid);
    view.classList.toggle("flows", !grid);
    panels.forEach((panel, place) => {
      if (made.includes(panel.name)) sections.set(panel.name, create(panel));
      const section = sections.get(panel.name);
      if (view.children[place] !== section)
        view.insertBefore(section, view.children[place] ?? null);
      section.style.gridArea = grid ? panel.name : "";
      if (panel.kind === "chart") head(section, panel);
    });
    nameTheFirst(view, ".canvas > div", "fit-plot");
    nameTheFirst(view, ".readout", "readout");
    return made;
  };

  app.drawPanel = (name) => {
    const section = sections.get(name);
    const fragment = (part) => app.fragments[`panel.${name}.${part}`];
    const graph = section?.querySelector(".graph");
    if (!graph) return section && app.fill(section, fragment("content"));
    const isNew = !graph.data;
    const layout = fragment("layout");
    app.plotly.draw(graph, { data: fragment("data"), layout, images: fragment("images") });
    section.querySelector(".canvas").dataset.action = layout.meta?.action ?? "";
    if (isNew) {
      app.plotly.onBoxes(graph, {
        zoom: (box) => app.change("zoom", box),
        select: (box) => app.change("select", box),
      });
    }
  };
})();
