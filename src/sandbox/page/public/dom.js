export const byId = (id) => document.getElementById(id);

/** Text goes in only as `textContent` or a text node, so nothing that people write is ever parsed as markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (textContent, onclick, properties) =>
  element("button", { type: "button", textContent, onclick, ...properties });

const drawnFrom = new WeakMap();

/** Redraws only the rows that changed, so that polling keeps focus, selection and open quotes. True if any did. */
export function syncList(parent, rows, draw) {
  const existing = new Map([...parent.children].map((node) => [drawnFrom.get(node), node]));
  const nodes = rows.map((row) => {
    const source = JSON.stringify(row);
    const node = existing.get(source) ?? draw(row);
    existing.delete(source);
    drawnFrom.set(node, source);
    return node;
  });
  let changed = existing.size > 0;
  for (const stale of existing.values()) stale.remove();
  for (const [index, node] of nodes.entries()) {
    if (parent.children[index] === node) continue;
    parent.insertBefore(node, parent.children[index] ?? null);
    changed = true;
  }
  return changed;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const clockTime = (date) => date.toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit" });
