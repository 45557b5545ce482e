// What the scripts share. Dash loads them in order of name, so this one comes first.
window.smoothscope = {
  // The upload that this tab may read. It survives a reload, and stays out of the address bar.
  get upload() {
    return JSON.parse(sessionStorage.getItem("upload") ?? "{}");
  },
  set upload(keys) {
    sessionStorage.setItem("upload", JSON.stringify(keys));
    document.body.toggleAttribute("data-owner", Boolean(keys.secret));
  },

  say(id, words) {
    const line = document.getElementById(id);
    if (line.textContent !== words) line.textContent = words;
  },
};
