// Writes a read-out's elements into the page. Those already there are changed in place, so that
// focus and scrolling survive a redraw. Text only ever becomes a text node.
(() => {
  const app = window.smoothscope;

  function fill(parent, content) {
    const wanted = [content].flat(Infinity).filter((one) => one !== null && one !== undefined);
    wanted.forEach((one, place) => {
      const old = parent.childNodes[place];
      const node = typeof one === "object" ? element(one, old) : text(String(one), old);
      if (!old) parent.append(node);
      else if (old !== node) old.replaceWith(node);
    });
    while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  }

  function text(words, old) {
    return old instanceof Text && old.data === words ? old : document.createTextNode(words);
  }

  function element(component, old) {
    const { tag, children, attributes } = app.dash.readHtml(component);
    const { style, ...plain } = attributes;
    const node = old?.localName === tag ? old : document.createElement(tag);
    const given = Object.entries(plain).filter(([, value]) => (value ?? false) !== false);
    const names = given.map(([name]) => name.toLowerCase());
    for (const name of node.getAttributeNames()) {
      if (!names.includes(name)) node.removeAttribute(name);
    }
    for (const [name, value] of given) node.setAttribute(name, value);
    Object.assign(node.style, style);
    if (tag === "option") node.selected = node.defaultSelected;
    fill(node, children);
    return node;
  }

  app.fill = fill;
})();
