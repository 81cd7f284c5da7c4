import js from "@eslint/js";
import globals from "globals";

const markup = "A player's text must stay text. Build elements with dom.js.";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: markup })),
      ],
    },
  },
];
