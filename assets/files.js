// Files in, by picker, drop or paste; and files out.
(() => {
  const app = window.smoothscope;
  const UNREACHABLE = "The server could not be reached, so nothing has changed. Try again.";
  app.UNREACHABLE = UNREACHABLE;

  // Shows progress while the work lasts, and its error if it fails.
  async function transfer(words, work) {
    app.transferring = true;
    app.say("message", "");
    app.say("status", words);
    try {
      await work();
    } catch (error) {
      app.say("message", error instanceof TypeError ? UNREACHABLE : error.message);
    }
    app.transferring = false;
    app.say("status", "");
  }

  async function post(route, fields) {
    const response = await fetch(app.dash.url(route), {
      method: "POST",
      body: new URLSearchParams(fields),
    });
    if (response.ok) return response;
    throw new Error((await response.json().catch(() => ({}))).error ?? UNREACHABLE);
  }

  // fetch reports no progress on what it sends.
  const send = (file, name) =>
    new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("POST", app.dash.url(`upload?${new URLSearchParams({ name })}`));
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) =>
        app.say(
          "status",
          loaded < total
            ? `Sending ${name}: ${Math.round((100 * loaded) / total)}%`
            : `Reading ${name}…`,
        );
      request.onloadend = () => {
        const tooLarge = request.status === 413 && "This file is larger than the server accepts.";
        if (request.status === 200) resolve(request.response);
        else reject(new Error(request.response?.error ?? (tooLarge || UNREACHABLE)));
      };
      request.send(file);
    });

  const upload = (file, name = file.name) =>
    transfer(`Sending ${name}…`, async () => {
      const { bytes } = await (await fetch(app.dash.url("limits"))).json();
      if (file.size > bytes) {
        throw new Error(
          `${name} has ${(file.size / 1e6).toFixed(1)} MB, and the limit is ${bytes / 1e6} MB.`,
        );
      }
      const { token, secret } = await send(file, name);
      app.uploads.use(token, { secret });
      app.change("upload", Boolean(app.lost));
    });

  function save(address, name) {
    Object.assign(document.createElement("a"), { href: address, download: name }).click();
  }

  const download = (what, name) =>
    transfer("Preparing the file…", async () => {
      const response = await post(`download/${what}`, { link: app.link, token: app.uploads.token });
      const address = URL.createObjectURL(await response.blob());
      save(address, name);
      setTimeout(() => URL.revokeObjectURL(address), 60_000);
    });

  app.saveImage = ({ format, figure }) =>
    transfer("Drawing the figure…", async () => {
      const size = { width: 900, height: 560, scale: format === "png" ? 3 : 1 };
      save(await app.plotly.toImage(figure, { format, ...size }), `smoothscope.${format}`);
    });

  const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  picker.onchange = () => upload(picker.files[0]).then(() => (picker.value = ""));
  document.body.append(picker);

  Object.assign(app.actions, {
    "pick-file": () => picker.click(),

    "open-upload"(token) {
      app.uploads.use(token);
      const link = app.uploads.linkTo("upload");
      if (link) app.restore(link);
      else app.change("upload", false);
    },

    "remove-upload": (given) =>
      transfer("Removing the file…", async () => {
        const token = given || app.uploads.token;
        const onShow = token === app.uploads.token && app.key("data") === "upload";
        await post("remove", { secret: app.uploads.secretOf(token) });
        app.uploads.forget(token);
        app.change(onShow ? "data" : "redraw", null);
      }),

    download: (table) => download(table, `smoothscope-${table}.csv`),
    "download-file": (name) => download("file", name),
  });

  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  const showDropZone = (shown) => document.body.toggleAttribute("data-dropping", shown);
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    showDropZone(true);
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || showDropZone(false));
  document.addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    showDropZone(false);
    upload(event.dataTransfer.files[0]);
  });

  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (target.matches?.('input[type="text"], input[type="search"]')) return;
    // A spreadsheet also offers a picture of its cells, so the text comes first.
    const cells = clipboardData.getData("text/plain");
    if (cells.trim().includes("\n")) upload(new Blob([cells]), "pasted.tsv");
    else if (clipboardData.files.length) upload(clipboardData.files[0]);
  });
})();
