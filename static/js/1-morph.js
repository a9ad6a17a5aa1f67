// @ts-check
// The files in this folder are served as one script, in the order of their names.
// Everything works without it. It keeps to what Safari 15.4 and Chrome 99 have.

/**
 * Makes `old` look like `fresh`. Elements that are in both stay where they are, and with them focus and typing.
 * @param {Element} old
 * @param {Element} fresh
 * @param {boolean} isPoll Nobody asked for this change, so what they opened or are reading stays too.
 */
function morph(old, fresh, isPoll) {
  if (old.isEqualNode(fresh)) return;
  if (isPoll && old.hasAttribute("data-steady") && old.children.length === fresh.children.length) return;
  if (isPoll && old.hasAttribute("open")) fresh.setAttribute("open", "");
  copyAttributes(old, fresh);

  const freshChildren = [...fresh.childNodes];
  const oldChildren = [...old.childNodes].filter((child) => !(isPoll && isScriptsProblem(child)));
  const partners = pairUp(oldChildren, freshChildren);
  const kept = new Set(partners.values());
  for (const child of oldChildren) if (!kept.has(child)) child.remove();

  /** @type {ChildNode | null} */
  let previous = null;
  /** @type {Element | null} */
  let previousElement = null;
  for (const child of freshChildren) {
    const node = partners.get(child) ?? child;
    if (node instanceof Element && child instanceof Element) morph(node, child, isPoll);
    else if (node.nodeValue !== child.nodeValue) node.nodeValue = child.nodeValue;
    // Moving an element would take its focus away, so text moves around it.
    const isInOrder =
      node instanceof Element
        ? !(previousElement && comesBefore(node, previousElement))
        : node.previousSibling === previous;
    if (node === child || !isInOrder) {
      if (previous) previous.after(node);
      else old.prepend(node);
    }
    previous = node;
    if (node instanceof Element) previousElement = node;
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
}

/**
 * Finds the old node for each fresh one: first among those that hold the same form, then among those of its kind.
 * @param {ChildNode[]} oldNodes
 * @param {ChildNode[]} freshNodes
 */
function pairUp(oldNodes, freshNodes) {
  /** @type {Map<ChildNode, ChildNode>} */
  const partners = new Map();
  const unpaired = new Set(oldNodes);
  for (const keyOf of [kindAndForm, kind]) {
    /** @type {Map<string, ChildNode[]>} */
    const byKey = new Map();
    for (const node of unpaired) {
      const key = keyOf(node);
      if (key) byKey.set(key, [...(byKey.get(key) ?? []), node]);
    }
    for (const node of freshNodes) {
      const partner = partners.has(node) ? undefined : byKey.get(keyOf(node))?.shift();
      if (!partner) continue;
      partners.set(node, partner);
      unpaired.delete(partner);
    }
  }
  return partners;
}

/** @param {Node} node */
function kind(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const identity = ["id", "name", "data-diner", "data-winner"].map((name) => node.getAttribute(name));
  return [node.tagName, ...identity].join();
}

/**
 * Empty for a node that holds no form.
 * @param {Node} node
 */
function kindAndForm(node) {
  if (!(node instanceof Element)) return "";
  const form = node.matches("form") ? node : node.querySelector("form");
  return form ? `${kind(node)} ${form.getAttribute("action")}` : "";
}

/**
 * @param {Node} node
 * @param {Node} other
 */
function comesBefore(node, other) {
  return Boolean(other.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING);
}

/** @param {Node} node */
function isScriptsProblem(node) {
  return node instanceof Element && node.hasAttribute("data-until-next-press");
}
