// Pointers and keys on the plots. Each figure's `meta` names the action that it takes.
(() => {
  const app = window.smoothscope;
  const GRAB_PIXELS = 14;
  const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
  const bound = new WeakSet();

  const graphAt = (event) => event.target.closest?.(".canvas")?.querySelector(".js-plotly-plot");
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

  // In pixels from the plot's corner, and as Plotly measures its axes.
  function locate(graph, event) {
    const { xaxis, yaxis } = graph._fullLayout;
    const box = graph.getBoundingClientRect();
    const across = event.clientX - box.left - xaxis._offset;
    const down = event.clientY - box.top - yaxis._offset;
    const [inAcross, inDown] = [clamp(across, 0, xaxis._length), clamp(down, 0, yaxis._length)];
    const inside = across === inAcross && down === inDown;
    return { across, down, inside, x: xaxis.p2l(inAcross), y: yaxis.p2l(inDown) };
  }

  function rowAt(graph, { across, down }) {
    const { xaxis, yaxis } = graph._fullLayout;
    let nearest = { distance: GRAB_PIXELS };
    for (const { x, y, customdata: rows } of graph.data) {
      rows?.forEach((row, i) => {
        const distance = Math.hypot(xaxis.d2p(x[i]) - across, yaxis.d2p(y[i]) - down);
        if (distance < nearest.distance) nearest = { distance, row };
      });
    }
    return nearest.row;
  }

  // What to do at each later place of the drag, if anything.
  function press(graph, { action, along }, start) {
    if (action === "add") return app.change("edit", [0, start.x, start.y]);
    if (action === "move" || action === "remove") {
      const row = rowAt(graph, start);
      if (row && action === "remove") app.change("edit", [row]);
      return row && action === "move" && (({ x, y }) => app.change("move", [row, x, y]));
    }
    app.change(action, start[along]);
    return (place) => app.change(action, place[along]);
  }

  document.addEventListener("pointerdown", (event) => {
    const graph = graphAt(event);
    if (!graph?.layout || event.button !== 0) return;
    listenForBoxes(graph);
    const start = locate(graph, event);
    const follow = graph.layout.meta && start.inside && press(graph, graph.layout.meta, start);
    if (!follow) return;
    const dragging = new AbortController();
    const { signal } = dragging;
    addEventListener("pointermove", (moved) => follow(locate(graph, moved)), { signal });
    addEventListener("pointerup", () => dragging.abort(), { signal });
    addEventListener("pointercancel", () => dragging.abort(), { signal });
  });

  // Plotly draws the box for a zoom or a selection; the state then takes it over.
  function listenForBoxes(graph) {
    if (bound.has(graph)) return;
    bound.add(graph);
    const xaxis = () => graph._fullLayout.xaxis;
    const yaxis = () => graph._fullLayout.yaxis;
    graph.on("plotly_relayout", (changes) => {
      if (!Object.keys(changes).some((key) => key.includes("axis.range"))) return;
      app.change(
        "zoom",
        [xaxis(), yaxis()].flatMap((axis) => axis.range.map((end) => axis.r2l(end))),
      );
    });
    graph.on("plotly_selected", (selected) => {
      if (!selected?.range) return;
      const ends = (axis, range) => range.map((end) => axis.d2l(end));
      app.change("select", [
        ...ends(xaxis(), selected.range.x),
        ...ends(yaxis(), selected.range.y),
      ]);
      Plotly.update(graph, { selectedpoints: null }, { selections: [] });
    });
    graph.on("plotly_doubleclick", () => app.change("zoom", null));
  }

  document.addEventListener("keydown", (event) => {
    const graph = graphAt(event);
    const meta = graph?.layout?.meta;
    if (!(event.key in ARROWS) || typeof meta?.value !== "number") return;
    event.preventDefault();
    const axis = graph._fullLayout[`${meta.along}axis`];
    const [low, high] = axis.range.map((end) => axis.r2l(end));
    const step = ((high - low) / (event.shiftKey ? 10 : 60)) * ARROWS[event.key];
    meta.value = clamp(meta.value + step, low, high);
    app.change(meta.action, meta.value);
  });
})();
