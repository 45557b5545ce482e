import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-implicit-globals": "error",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "prefer-const": "error",
      // Only the adapter may call Dash, or reach for a private name.
      "no-underscore-dangle": "error",
      "no-restricted-properties": ["error", { property: "dash_clientside" }],
    },
  },
  {
    files: ["**/adapter.js"],
    languageOptions: { globals: { Plotly: "readonly" } },
    rules: { "no-underscore-dangle": "off", "no-restricted-properties": "off" },
  },
];
