// What the scripts share. Dash loads them in order of name, so this one comes first.
window.smoothscope = {
  link: "", // The state, as the last reply gave it.
  key: (name) => new URLSearchParams(window.smoothscope.link).get(name),

  say(id, words) {
    const line = document.getElementById(id);
    if (line.textContent !== words) line.textContent = words;
  },
};
