// The syntax and the names of a script. With no types to go by, a member is new if every interface's of that name is.
import { parse } from "acorn";
import { ancestor, full } from "acorn-walk";

import { child, data, isNewer } from "./support.js";

const { api, html } = data;
const { builtins } = data.javascript;
const INSTANCES = {
  navigator: api.Navigator,
  document: api.Document,
  crypto: api.Crypto,
  window: api.Window,
};
const EVERYDAY =
  /^(HTML\w*Element|Element|Node|Document|Blob|File|Response|Request|URL\w*|Headers|Abort\w+|\w*Event)$/;
const owners = [
  ...Object.values(builtins),
  ...Object.entries(api).flatMap(([name, members]) => (EVERYDAY.test(name) ? [members] : [])),
];
const all = [...Object.values(builtins), ...Object.values(api)];
const membersCalled = (name, among) => among.map((owner) => child(owner, name));

const read = (text) => parse(text, { ecmaVersion: 2022, sourceType: "module", locations: true });

/** The names that these scripts give to things of their own. */
export function ownNames(texts) {
  const names = new Set();
  for (const text of texts) {
    try {
      full(read(text), (node) => {
        for (const named of [node.key, node.id, node.local]) if (named?.name) names.add(named.name);
      });
    } catch {
      // `newerInScript` reports it.
    }
  }
  return names;
}

export function* newerInScript(text, own) {
  let tree;
  try {
    tree = read(text);
  } catch (error) {
    return yield [error.loc.line, "syntax after ES2022"];
  }
  const found = [];
  const note = (node, what) => found.push([node.loc.start.line, what]);
  ancestor(tree, {
    StaticBlock: (node) => note(node, "static {}"),
    AwaitExpression(node, path) {
      if (!path.some(({ type }) => type.includes("Function"))) note(node, "top-level await");
    },
    Literal(node) {
      if (/\(\?<[=!]/.test(node.regex?.pattern ?? "")) note(node, "lookbehind");
    },
    Identifier(node) {
      const { name } = node;
      if (!own.has(name) && isNewer(child(api, name), child(builtins, name), child(api.Window, name)))
        note(node, name);
    },
    MemberExpression(node, path) {
      // `navigator.wakeLock?.request()` does no harm where there is none.
      if (path.at(-2).optional && path.at(-2).object === node && node.object.name === "navigator") return;
      if (node.computed || node.property.type !== "Identifier") return;
      const [{ name }, holder] = [node.property, node.object.name ?? ""];
      const owner = child(INSTANCES, holder) ?? child(api, holder) ?? child(builtins, holder);
      const isNew = owner
        ? isNewer(child(owner, `${name}_static`) ?? child(owner, name))
        : !own.has(name) && isNewer(...membersCalled(name, owners)) && isNewer(...membersCalled(name, all));
      if (isNew) note(node, owner ? `${holder}.${name}` : name);
    },
    CallExpression(node) {
      const attributes = node.callee.name === "h" ? (node.arguments[1]?.properties ?? []) : [];
      // Without its tooltips, a page is still whole.
      for (const name of attributes.map(({ key }) => key?.name ?? key?.value))
        if (name !== "title" && isNewer(child(html.global_attributes, name))) note(node, name);
    },
  });
  yield* found;
}
