export const config = JSON.parse(document.getElementById("sheet-config").textContent);

export const byId = (id) => document.getElementById(id);

/** A translated string with its {names} filled in. */
export const say = (name, values = {}) => config.text[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);

/** Children that are strings become text nodes, so corpus text is never parsed as HTML. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
