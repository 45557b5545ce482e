// The address bar and the history. Each entry holds a link, and unseen, the token of its upload.
(() => {
  const app = window.smoothscope;
  const DELAY_MS = 150; // Browsers limit how often the address may change.
  // A move to other data, another view or a lesson's step can be undone with the Back button.
  const MOVES = new Set(["open", "turn", "data", "upload", "view"]);
  let timer;
  let written = null;

  const entry = ({ link, token }) => [{ token }, "", `?${link}`];

  app.address = {
    // How many times the person has come to an entry: by loading, Back, Forward or a share link.
    arrivals: 0,

    // Takes up the entry's upload, and gives its link.
    arrive() {
      clearTimeout(timer);
      written = null;
      app.address.arrivals++;
      const shared = new URLSearchParams(location.hash.slice(1)).get("upload");
      const token = shared ?? history.state?.token ?? app.uploads.token;
      app.uploads.use(/^[0-9a-f]{32}$/.test(token) ? token : "");
      const link = location.search.slice(1);
      if (shared) history.replaceState(...entry({ link, token }));
      return link;
    },

    follow({ arrivals, changes, token }, link) {
      if (arrivals !== app.address.arrivals) return; // The reply is for an entry since left.
      const [before, now] = [written, { link, token }];
      written = now;
      clearTimeout(timer);
      const differs = before && (before.link !== link || before.token !== token);
      if (differs && changes.some(({ name }) => MOVES.has(name))) {
        history.replaceState(...entry(before));
        history.pushState(...entry(now));
      } else {
        timer = setTimeout(() => history.replaceState(...entry(now)), DELAY_MS);
      }
    },
  };
})();
