// Buttons: `data-change` holds changes to the state, and `data-do` names something done here.
(() => {
  const app = window.smoothscope;
  const FRAME_MS = 280;
  const FRAMES = 40;
  let player;

  const element = (type, props) => ({ namespace: "dash_html_components", type, props });

  app.showDialog = (children) => {
    app.setProps("dialog", { children });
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
      element("P", { children: (copied ?? "") + words }),
      element("Pre", { children: link, id: "link" }),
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

    formula(slot) {
      const place = [...document.querySelectorAll("[data-slot]")].findIndex(
        (p) => p.dataset.slot === slot,
      );
      const formula = app.parts.headings[place][2];
      const props = { children: formula, mathjax: true };
      const children = { namespace: "dash_core_components", type: "Markdown", props };
      // Without a new key, Markdown keeps the last formula.
      app.showDialog([element("Div", { children, id: "formula", key: formula })]);
    },

    play() {
      if (player) return app.stopPlaying();
      let drawn = Number(new URLSearchParams(app.link).get("drawn"));
      app.say("play", "❚❚ Pause");
      player = setInterval(() => {
        app.change("drawn", ++drawn > FRAMES ? null : drawn);
        if (drawn > FRAMES) app.stopPlaying();
      }, FRAME_MS);
    },

    "copy-link": () => {
      const ownData = app.parts.page.conditions.includes("upload");
      showLink(
        `This link opens the same picture${ownData ? ", for someone who has the same file" : ""}.`,
        address(),
      );
    },

    "share-data": () => {
      const warning =
        "Anyone who has this link, and can reach this server, can see and download your whole " +
        "file, every column of it, until you remove it, open another file, or it expires.";
      const agree = element("Button", { children: "Make the link", "data-do": "link-with-data" });
      app.showDialog([element("P", { children: warning }), agree]);
    },

    // After the #, so that the token is in no server's log.
    "link-with-data": () =>
      showLink(
        "This link opens the picture with your data.",
        `${address()}#upload=${app.upload.token}`,
      ),
  };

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
    for (const change of Object.entries(JSON.parse(button?.dataset.change ?? "{}"))) {
      app.change(...change);
    }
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
