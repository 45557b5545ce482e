// The files that this tab can open: each one's token, name, settings and, if it sent it, secret.
// They survive a reload, and stay out of the address bar.
(() => {
  const app = window.smoothscope;
  // A browser that blocks cookies also blocks storage. Then they last until the next reload.
  const attempt = (work) => {
    try {
      return work();
    } catch {
      return null;
    }
  };
  const known = attempt(() => JSON.parse(sessionStorage.getItem("uploads"))) ?? {
    token: "",
    files: {},
    linkToServersFile: "",
  };
  let listed;

  function entry(token) {
    const { name, secret } = known.files[token];
    const button = (action, children, more) =>
      app.dash.html("Button", { children, "data-do": action, value: token, ...more });
    const remove = button("remove-upload", "Remove", { "aria-label": `Remove ${name}` });
    return app.dash.html("Li", { children: [button("open-upload", name), secret && remove] });
  }

  function store() {
    attempt(() => sessionStorage.setItem("uploads", JSON.stringify(known)));
    document.body.toggleAttribute("data-owner", Boolean(known.files[known.token]?.secret));
    const onShow = app.key("data") === "upload" ? known.token : null;
    const others = Object.keys(known.files).filter((t) => t !== onShow && known.files[t].name);
    if (listed !== (listed = others.join())) {
      app.fill(document.getElementById("files"), others.map(entry));
    }
  }

  app.uploads = {
    get token() {
      return known.token;
    },
    secretOf: (token) => known.files[token]?.secret,

    use(token, more = {}) {
      known.token = token;
      if (token) known.files[token] = { ...known.files[token], ...more };
      store();
    },

    forget(token) {
      delete known.files[token];
      if (known.token === token) known.token = "";
      store();
    },

    // The settings that one's own data last had, for the state's `data`.
    linkTo: (data) =>
      ({ upload: known.files[known.token]?.link, file: known.linkToServersFile })[data],

    noteReply(token, name) {
      const file = known.files[token];
      if (file) file.name = name;
      if (file && app.key("data") === "upload") file.link = app.link;
      if (app.key("data") === "file") known.linkToServersFile = app.link;
      store();
    },
  };
})();
