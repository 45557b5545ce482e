// Pointers and keys on the plots. Each figure's `meta` names the action that it takes.
(() => {
  const app = window.smoothscope;
  const GRAB_PIXELS = 14;
  const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

  const graphAt = (event) => event.target.closest?.(".canvas")?.querySelector(".graph");

  function rowAt(graph, pointer) {
    let nearest = { distance: GRAB_PIXELS };
    for (const { x, y, customdata: rows } of graph.data) {
      rows?.forEach((row, i) => {
        const { across, down } = app.plotly.pixels(graph, x[i], y[i]);
        const distance = Math.hypot(across - pointer.across, down - pointer.down);
        if (distance < nearest.distance) nearest = { distance, row };
      });
    }
    return nearest.row;
  }

  // What to do at each later place of the drag, if anything.
  function press(graph, { action, along }, start) {
    if (action === "add") return app.change("add", { x: start.x, y: start.y });
    if (action === "move" || action === "remove") {
      const row = rowAt(graph, start);
      if (row && action === "remove") app.change("remove", row);
      return row && action === "move" && (({ x, y }) => app.change("move", { row, x, y }));
    }
    app.change(action, start[along]);
    return (place) => app.change(action, place[along]);
  }

  document.addEventListener("pointerdown", (event) => {
    const graph = graphAt(event);
    if (!graph?.layout || event.button !== 0) return;
    const locate = (pointer) => app.plotly.locate(graph, pointer);
    const start = locate(event);
    const follow = graph.layout.meta && start.inside && press(graph, graph.layout.meta, start);
    if (!follow) return;
    const dragging = new AbortController();
    const { signal } = dragging;
    addEventListener("pointermove", (moved) => follow(locate(moved)), { signal });
    addEventListener("pointerup", () => dragging.abort(), { signal });
    addEventListener("pointercancel", () => dragging.abort(), { signal });
  });

  document.addEventListener("keydown", (event) => {
    const graph = graphAt(event);
    const meta = graph?.layout?.meta;
    if (!(event.key in ARROWS) || typeof meta?.value !== "number") return;
    event.preventDefault();
    const ends = app.plotly.ends(graph, meta.along);
    const step = ((ends[1] - ends[0]) / (event.shiftKey ? 10 : 60)) * ARROWS[event.key];
    meta.value = Math.min(Math.max(meta.value + step, Math.min(...ends)), Math.max(...ends));
    app.change(meta.action, meta.value);
  });
})();
