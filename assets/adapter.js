// The only script that calls Dash or Plotly, or knows their private names. adapter.css is the
// same for their class names. tests/browser/test_adapter.py fails if an upgrade changes either.
(() => {
  const app = window.smoothscope;
  const HTML = "dash_html_components";

  app.dash = {
    setProps: (id, props) => window.dash_clientside.set_props(id, props),

    // Works behind a proxy at a sub-path too.
    url(route) {
      const config = JSON.parse(document.getElementById("_dash-config").textContent);
      return config.requests_pathname_prefix + route;
    },

    // The functions that callbacks/live.py names.
    register(smoothscope) {
      window.dash_clientside = { ...window.dash_clientside, smoothscope };
    },

    // In a callback: every control's { id, value }, and those of the ones that changed.
    controls() {
      const { triggered, inputs_list: every } = window.dash_clientside.callback_context;
      const moved = triggered.map(({ prop_id: name, value }) => ({
        id: name.split(".")[0],
        value,
      }));
      return { every, moved };
    },

    // Components as Dash sends them, and back.
    html: (type, props) => ({ namespace: HTML, type, props }),
    markdown: (children) => ({
      namespace: "dash_core_components",
      type: "Markdown",
      props: { children, mathjax: true },
    }),
    readHtml({ type, props: { children, className, ...attributes } }) {
      return { tag: type.toLowerCase(), children, attributes: { ...attributes, class: className } };
    },

    unlabelledWidgets: ':is([role="slider"], .dash-dropdown-focus-target):not([aria-labelledby])',
  };

  const CONFIG = {
    displayModeBar: false,
    showSendToCloud: false,
    doubleClick: false,
    showTips: false,
    showAxisRangeEntryBoxes: false,
    typesetMath: false,
  };
  const axisOf = (graph, along) => graph._fullLayout[`${along}axis`];
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

  // A "place" is along an axis as Plotly measures it: in log10 for logs, milliseconds for dates.
  app.plotly = {
    // Plotly writes into the layout that it is given, so it gets a copy.
    draw(graph, { data, layout, images }) {
      const size = { width: graph.clientWidth, height: graph.clientHeight };
      Plotly.react(graph, data, { ...structuredClone(layout), images, ...size }, CONFIG);
    },
    fitsItsBox: ({ layout, clientWidth, clientHeight }) =>
      layout?.width === clientWidth && layout?.height === clientHeight,
    discard: (graph) => Plotly.purge(graph),
    toImage: (figure, options) => Plotly.toImage(figure, options),

    // Where a pointer is: in pixels from the corner of the axes, and as places, kept inside them.
    locate(graph, { clientX, clientY }) {
      const [x, y] = [axisOf(graph, "x"), axisOf(graph, "y")];
      const box = graph.getBoundingClientRect();
      const [across, down] = [clientX - box.left - x._offset, clientY - box.top - y._offset];
      const [inAcross, inDown] = [clamp(across, 0, x._length), clamp(down, 0, y._length)];
      const inside = across === inAcross && down === inDown;
      return { across, down, inside, x: x.p2l(inAcross), y: y.p2l(inDown) };
    },

    // A point of a trace, in the same pixels.
    pixels: (graph, x, y) => ({
      across: axisOf(graph, "x").d2p(x),
      down: axisOf(graph, "y").d2p(y),
    }),

    // The places at an axis's two ends.
    ends(graph, along) {
      const axis = axisOf(graph, along);
      return axis.range.map((end) => axis.r2l(end));
    },

    // Plotly draws the box for a zoom or a selection. A double-click zooms to null.
    onBoxes(graph, { zoom, select }) {
      const box = ([left, right], [bottom, top]) => ({ left, right, bottom, top });
      graph.on("plotly_relayout", (changes) => {
        if (!Object.keys(changes).some((key) => key.includes("axis.range"))) return;
        zoom(box(app.plotly.ends(graph, "x"), app.plotly.ends(graph, "y")));
      });
      graph.on("plotly_selected", (selected) => {
        if (!selected?.range) return;
        const places = (along) => selected.range[along].map((end) => axisOf(graph, along).d2l(end));
        select(box(places("x"), places("y")));
        Plotly.update(graph, { selectedpoints: null }, { selections: [] });
      });
      graph.on("plotly_doubleclick", () => zoom(null));
    },
  };
})();
