// @ts-check
// Fails if a style or a script uses what the oldest supported browsers lack, going by MDN's compatibility data.
// Arguments: the files. scripts/test installs what it needs, and points NODE_PATH at that.

const { readFileSync } = require("node:fs");
const known = /** @type {any} */ (require("@mdn/browser-compat-data"));
const postcss = require("postcss");
const ts = require("typescript");

const FLOOR = { chrome: 99, safari: 15.4, safari_ios: 15.4 };
/** A browser that lacks these properties shows the same page, a little plainer. */
const HARMLESS = ["container-type", "cursor", "resize", "scrollbar-gutter", "text-wrap", "translate"];

/**
 * @typedef {{ version_added: string | false, version_removed?: string, prefix?: string,
 *   alternative_name?: string, flags?: unknown }} Support
 * @typedef {{ __compat?: { support: Record<string, Support | Support[]> } } | undefined} Feature
 * @typedef {{ line: number | undefined, name: string, feature: Feature, prefix?: string }} Use
 */

/** @param {Use} use */
function browsersWithout({ feature, prefix }) {
  const support = feature?.__compat?.support;
  if (!support) return [];
  const lacking = Object.entries(FLOOR).filter(([browser, floor]) => {
    /** @param {Support} span */
    const reachesFloor = (span) =>
      span.version_added &&
      parseFloat(span.version_added.replace("≤", "")) <= floor &&
      !(parseFloat(span.version_removed ?? "") <= floor) &&
      !span.flags &&
      !span.alternative_name &&
      [undefined, prefix].includes(span.prefix);
    return ![support[browser]].flat().some(reachesFloor);
  });
  return lacking.map((browser) => browser.join(" "));
}

/**
 * A property counts as prefixed where its `-webkit-` twin stands in the same rule.
 * @param {string} file
 * @returns {Use[]}
 */
function usesInStyles(file) {
  const { properties, selectors, types, "at-rules": atRules } = known.css;
  /** @type {Use[]} */
  const uses = [];
  postcss.parse(readFileSync(file)).walk((node) => {
    /** @type {(name: string, feature: Feature, prefix?: string) => void} */
    const add = (name, feature, prefix) =>
      uses.push({ line: node.source?.start?.line, name, feature, prefix });
    /** @type {(text: string, pattern: RegExp, features: Record<string, Feature>) => void} */
    const addEach = (text, pattern, features) =>
      text.match(pattern)?.forEach((name) => add(name, features[name]));
    if (node.type === "rule") {
      addEach(node.selector, /(?<=:)[\w-]+/g, selectors);
      if (node.parent?.type === "rule") add("nesting", selectors.nesting);
    } else if (node.type === "atrule") {
      add(node.name, atRules[node.name]);
      addEach(node.params, /(?<=\()[\w-]+/g, atRules[node.name] ?? {});
    } else if (node.type === "decl" && !HARMLESS.includes(node.prop)) {
      const twin = `-webkit-${node.prop}`;
      const hasTwin = node.parent?.some((other) => other.type === "decl" && other.prop === twin);
      add(node.prop, properties[node.prop], hasTwin ? "-webkit-" : undefined);
      if (!hasTwin) addEach(node.value, /[a-z][\w-]*/g, properties[node.prop] ?? {});
      addEach(node.value, /[\w-]+(?=\()/g, { ...types, ...types.color });
    }
  });
  return uses;
}

/**
 * A member is left out where the file first tests for it, as in `"share" in navigator`.
 * @param {import("typescript").Program} program
 * @param {string} file
 * @returns {Use[]}
 */
function usesInScript(program, file) {
  const source = /** @type {import("typescript").SourceFile} */ (program.getSourceFile(file));
  /** @type {Use[]} */
  const uses = [];
  /** @param {import("typescript").Node} node */
  const visit = (node) => {
    if (ts.isIdentifier(node) && !source.text.includes(`"${node.text}" in `)) {
      const declaration = program.getTypeChecker().getSymbolAtLocation(node)?.declarations?.[0];
      if (declaration && program.isSourceFileDefaultLibrary(declaration.getSourceFile())) {
        const line = source.getLineAndCharacterOfPosition(node.getStart(source)).line + 1;
        uses.push({ line, name: node.text, feature: featureOf(declaration, node.text) });
      }
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return uses;
}

/**
 * @param {import("typescript").Declaration} declaration
 * @param {string} name
 * @returns {Feature}
 */
function featureOf({ parent }, name) {
  const owners = { ...known.javascript.builtins, ...known.api };
  if (!ts.isInterfaceDeclaration(parent)) return owners[name] ?? owners.Window[name];
  // MDN files a mixin's members under the interfaces that have them.
  const owner = parent.name.text.replace(/Constructor$/, "").replace("DocumentOrShadowRoot", "Document");
  return owners[owner]?.[name];
}

const files = process.argv.slice(2);
const scripts = files.filter((file) => file.endsWith(".js"));
const program = ts.createProgram(scripts, { allowJs: true, target: ts.ScriptTarget.ES2022, types: [] });
for (const file of files) {
  for (const use of scripts.includes(file) ? usesInScript(program, file) : usesInStyles(file)) {
    const lacking = browsersWithout(use);
    if (lacking.length === 0) continue;
    console.error(`${file}:${use.line}: ${use.name} is not in ${lacking.join(", ")}`);
    process.exitCode = 1;
  }
}
