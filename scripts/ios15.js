// ESLint settings that hold the pages to Safari on iOS 15.0. tests/browser/looks/test_older_iphones.py shows that they bite.

import { createRequire } from "node:module";

import css from "@eslint/css";
import html from "@html-eslint/eslint-plugin";
import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";

const { api } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const refuse = (selector, what) => ({ selector, message: `iOS 15.0 lacks ${what}.` });

// iOS 15.0 has all of ES2021, and these.
const LATER_BUT_PRESENT = [
  "class-instance-fields",
  "class-private-fields",
  "class-private-methods",
  "class-static-fields",
  "error-cause",
  "private-in",
  "regexp-d-flag",
  "top-level-await",
];

const laterThanEs2021 = ["restrict-to-es2021", "restrict-to-es2021-intl-api", "no-new-in-esnext"]
  .flatMap((name) => Object.keys(es.configs[`flat/${name}`].rules))
  .filter((rule) => !LATER_BUT_PRESENT.includes(rule.replace("es-x/no-", "")));

// A method is refused by its name alone, unless arrays or our own objects use that name too.
const sharedName = /iterator-prototype-(every|filter|find|flatmap|foreach|includes|join|map|reduce|some|drop)$|-at$/;

// The compat plugin misses the methods of elements and the like, and some static ones. MDN's data has both.
const isPresent = ({ prefix, version_added: since }) => !prefix && since && parseFloat(since.replace("≤", "")) <= 15;
const members = Object.entries(api).flatMap(([owner, entry]) =>
  Object.entries(entry)
    .filter(([, member]) => member.__compat)
    .map(([name, { __compat }]) => ({ owner, name, present: [__compat.support.safari_ios].flat().some(isPresent) })),
);

function laterStatics() {
  const calls = members
    .filter(({ name, present }) => name.endsWith("_static") && !present)
    .map(({ owner, name }) => `[object.name='${owner}'][property.name='${name.replace("_static", "")}']`);
  return `MemberExpression:matches(${calls.join(", ")})`;
}

// Known by name alone, so only those that nothing had in iOS 15.0.
function laterMethods() {
  const everyday = /^(HTML|SVG|CSS|Canvas|Element|Document|Node|Range|Abort|Crypto|URL|Blob|Response|Pointer|FormData)/;
  const builtIn = [Array, String, RegExp, Promise, Map].flatMap((each) => Object.getOwnPropertyNames(each.prototype));
  const taken = new Set([...builtIn, ...members.filter(({ present }) => present).map(({ name }) => name)]);
  const later = members.filter(({ owner, name }) => everyday.test(owner) && !name.includes("_") && !taken.has(name));
  return `CallExpression[callee.property.name=/^(${["at", ...later.map(({ name }) => name)].join("|")})$/]`;
}

export const scriptsForIos15 = {
  files: ["**/*.js"],
  plugins: { "es-x": es, compat },
  settings: { "es-x": { aggressive: true }, browsers: ["ios_saf 15.0"], lintAllEsApis: true },
  rules: {
    ...Object.fromEntries(
      laterThanEs2021.map((rule) => [rule, sharedName.test(rule) ? ["error", { aggressive: false }] : "error"]),
    ),
    "es-x/no-regexp-lookbehind-assertions": "error",
    "compat/compat": "error",
    "no-restricted-syntax": [
      "error",
      refuse(laterMethods(), "this method"),
      refuse(laterStatics(), "this function"),
      refuse(
        "MemberExpression[property.name!='next'] > CallExpression.object[arguments.length=0][callee.property.name=/^(keys|values|entries)$/]",
        "an iterator's helpers: spread it into an array",
      ),
      refuse("CallExpression[callee.name='html'][arguments.0.value='dialog']", "<dialog>: use modal.js"),
      refuse(":matches(Property > .key, MemberExpression > .property)[name=/^(inert|popover)$/]", "this attribute"),
      refuse("Literal[value=/:(has\\(|focus-visible|modal)/]", "this selector"),
    ],
  },
};

// Baseline 2021 is what every browser had by the end of that year. The exceptions were late only in other browsers,
// or in some detail that the pages do not use.
export const stylesForIos15 = {
  files: ["**/*.css"],
  language: "css/css",
  plugins: { css },
  rules: {
    "css/use-baseline": [
      "error",
      {
        available: 2021,
        // user-select needs its -webkit- twin beside it.
        allowProperties: ["color-scheme", "outline", "paint-order", "rotate", "scale", "translate", "user-select"],
        // The two alignments work in a grid only. break-word stands for overflow-wrap: anywhere.
        allowPropertyValues: { "align-content": ["start"], "align-self": ["end"], "word-break": ["break-word"] },
      },
    ],
    // The rule above does not look inside custom properties, nor at every value that holds a var().
    "no-restricted-syntax": [
      "error",
      ...[
        refuse("Dimension[unit=/^([dsl]v|cq)/]", "this unit: for dvh, use var(--vh)"),
        refuse("Function[name=/^(color-mix|light-dark|(ok)?l(ab|ch))$/]", "this function"),
        refuse("Raw[value=/\\d([dsl]v|cq)[a-z]|(color-mix|light-dark|okl(ab|ch))\\(/]", "this value"),
        refuse("Rule Rule, Rule Atrule, Rule Raw[value=/[{]/]", "nesting"),
        refuse("FeatureRange", "ranges in media queries: use min-width or max-width"),
      ].map((each) => ({ ...each, selector: `:matches(${each.selector}):not(Atrule[name='supports'] *)` })),
    ],
  },
};

export const markupForIos15 = {
  files: ["**/*.html"],
  language: "html/html",
  languageOptions: { templateEngineSyntax: { "{{": "}}", "{%": "%}", "{#": "#}" } },
  plugins: { html },
  rules: { "html/use-baseline": ["error", { available: 2021 }] },
};
