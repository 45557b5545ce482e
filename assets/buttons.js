// Buttons: `data-change` holds changes to the state, and `data-do` names something done here.
(() => {
  const app = window.smoothscope;
  const { html, markdown, setProps } = app.dash;
  const FRAME_MS = 280;
  let player;

  app.showDialog = (children) => {
    setProps("dialog", { children });
    const dialog = document.querySelector("dialog");
    if (!dialog.open) dialog.showModal();
  };

  async function showLink(words, link) {
    // The clipboard is out of reach on plain HTTP, so the link is always shown as well.
    const copied = await navigator.clipboard?.writeText(link).then(
      () => "Copied. ",
      () => "",
    );
    const children = [
      html("P", { children: (copied ?? "") + words }),
      html("Pre", { children: link, id: "link" }),
    ];
    app.showDialog(children);
  }

  const address = () => `${location.origin}${location.pathname}?${app.link}`;

  app.stopPlaying = () => {
    clearInterval(player);
    player = undefined;
    app.say("play", "▶ Play");
  };

  app.actions = {
    close: () => document.querySelector("dialog").close(),

    async formula(name) {
      // Dash fetches what draws formulas on first use, and never again if that fails.
      if (!(await app.serverIsUp())) return app.say("message", app.UNREACHABLE);
      const { formula } = app.fragments.view.panels.find((panel) => panel.name === name);
      // Without a new key, Markdown keeps the last formula.
      app.showDialog([html("Div", { children: markdown(formula), id: "formula", key: formula })]);
    },

    play() {
      if (player) return app.stopPlaying();
      app.say("play", "❚❚ Pause");
      player = setInterval(() => app.idle() && app.change("play", null), FRAME_MS);
    },

    "copy-link": () => {
      const ownData = app.fragments.page.conditions.includes("upload");
      showLink(
        `This link opens the same picture${ownData ? ", for someone who has the same file" : ""}.`,
        address(),
      );
    },

    "share-data": () => {
      const warning =
        "Anyone who has this link, and can reach this server, can see and download your whole " +
        "file, every column of it, until you remove it or it expires.";
      const agree = html("Button", { children: "Make the link", "data-do": "link-with-data" });
      app.showDialog([html("P", { children: warning }), agree]);
    },

    // After the #, so that the token is in no server's log.
    "link-with-data": () =>
      showLink(
        "This link opens the picture with your data.",
        `${address()}#upload=${app.uploads.token}`,
      ),
  };

  function apply(changes) {
    for (const change of Object.entries(JSON.parse(changes))) app.change(...change);
  }

  function closeMenus(except) {
    for (const menu of document.querySelectorAll(".drop-down[open]")) {
      if (menu !== except) menu.open = false;
    }
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-change], [data-do]");
    button?.closest(".drop-down")?.firstChild.focus();
    closeMenus(button ? null : target.closest(".drop-down"));
    if (target.id === "message") app.say("message", "");
    if (button?.dataset.do) app.actions[button.dataset.do](button.value);
    apply(button?.dataset.change ?? "{}");
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("select[data-changes]")) return;
    apply(target.value);
    // Back to the choice in force, until a reply says that the new one was taken.
    for (const option of target.options) option.selected = option.defaultSelected;
  });

  function turnPage(event) {
    const step = document.getElementById(
      { PageUp: "lesson-back", PageDown: "lesson-next" }[event.key],
    );
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    step.click();
  }

  // A presenter's clicker sends Page Up and Page Down, which a focused slider would take.
  document.addEventListener("keydown", turnPage, { capture: true });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
})();
