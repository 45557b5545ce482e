// A legend entry: a swatch in the look of its trace, and the name as plain text.
(() => {
  const SHAPES = {
    circle: "M2,6a4,4 0 1 0 8,0a4,4 0 1 0 -8,0",
    square: "M2,2h8v8h-8z",
    diamond: "M6,1l5,5l-5,5l-5,-5z",
    line: "M6,1v10",
    x: "M2,4l2,-2l6,6l-2,2zM8,2l2,2l-6,6l-2,-2z",
  };

  function swatch({ line, marker, fillcolor }) {
    if (fillcolor) return [20, { d: "M0,1h20v10h-20z", fill: fillcolor }];
    if (line) {
      const dashes =
        { solid: "none", dash: "6,4", dot: "2,3", dashdot: "7,3,2,3" }[line.dash] ?? line.dash;
      return [
        28,
        {
          d: "M0,6h28",
          stroke: line.color,
          "stroke-width": Math.max(line.width, 2),
          "stroke-dasharray": dashes,
        },
      ];
    }
    const [shape, open] = marker.symbol.split("-");
    return [12, { d: SHAPES[shape], fill: open ? "none" : marker.color, stroke: marker.color }];
  }

  function drawn(tag, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
    return element;
  }

  window.smoothscope.legendEntry = (entry) => {
    const [width, path] = swatch(entry);
    const picture = drawn("svg", { viewBox: `0 0 ${width} 12`, "aria-hidden": true });
    picture.append(drawn("path", path));
    const item = document.createElement("li");
    item.append(picture, entry.name);
    return item;
  };
})();
