// Pointers and keys on the plots. Each figure's `meta` names the action that it takes.
(() => {
  const app = window.smoothscope;
  const GRAB_PIXELS = 14;
  const SWIPE_PIXELS = 10;
  const SNAP = 0.012; // As a share of the axis.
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

  function snapped(graph, place) {
    const { along, snaps } = graph.layout.meta;
    const [low, high] = app.plotly.ends(graph, along);
    const away = (snap) => Math.abs(snap - place[along]);
    const near = snaps.filter((snap) => away(snap) < SNAP * Math.abs(high - low));
    return near.sort((one, other) => away(one) - away(other))[0] ?? place[along];
  }

  // Acts on a press, and gives what to do at each later place of the drag, if anything.
  function press(graph, start) {
    const { action } = graph.layout.meta;
    if (action === "add") return app.change("add", { x: start.x, y: start.y });
    if (action === "move" || action === "remove") {
      const row = rowAt(graph, start);
      if (row && action === "remove") app.change("remove", row);
      return row && action === "move" ? ({ x, y }) => app.change("move", { row, x, y }) : null;
    }
    const follow = (place) => app.change(action, snapped(graph, place));
    follow(start);
    return follow;
  }

  const grabsPoint = (graph, pointer) =>
    graph?.layout?.meta?.action === "move" && rowAt(graph, app.plotly.locate(graph, pointer));

  document.addEventListener("pointerdown", (event) => {
    const graph = graphAt(event);
    if (!graph?.layout?.meta || event.button !== 0 || !event.isPrimary) return;
    const locate = (pointer) => app.plotly.locate(graph, pointer);
    const start = locate(event);
    if (!start.inside) return;
    // A finger may be about to scroll the page, so it counts only once it taps or goes sideways.
    let undecided = event.pointerType === "touch" && !grabsPoint(graph, event);
    let follow = undecided ? null : press(graph, start);
    const { action, along } = graph.layout.meta;
    const slides = (action === "probe" || action === "pick") && along === "x";
    const moved = (pointer) => [pointer.clientX - event.clientX, pointer.clientY - event.clientY];
    const gesture = new AbortController();
    const on = (type, listener) => addEventListener(type, listener, { signal: gesture.signal });
    on("pointermove", (pointer) => {
      const [across, down] = moved(pointer).map(Math.abs);
      if (undecided && Math.max(across, down) > SWIPE_PIXELS) {
        undecided = false;
        if (slides && across > 2 * down) follow = press(graph, start);
      }
      follow?.(locate(pointer));
    });
    on("pointerup", () => {
      if (undecided) press(graph, start);
      gesture.abort();
    });
    on("pointercancel", () => gesture.abort());
  });

  // Only a finger that holds a point keeps the page from scrolling.
  document.addEventListener(
    "touchstart",
    (event) => grabsPoint(graphAt(event), event.touches[0]) && event.preventDefault(),
    { passive: false },
  );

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
