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
  if (isPoll && old.hasAttribute("open")) {
    // An opened form must go on naming whom its reader saw. If another takes its place, that one starts closed.
    if (!kindAndForm(old)) fresh.setAttribute("open", "");
    else if (kindAndForm(old) === kindAndForm(fresh)) return;
  }
  copyAttributes(old, fresh);

  const freshChildren = [...fresh.childNodes];
  const oldChildren = [...old.childNodes].filter((child) => !(isPoll && isScriptsProblem(child)));
  const partners = pairUp(oldChildren, freshChildren);
  const kept = new Set(partners.values());
  for (const child of oldChildren) if (!kept.has(child)) child.remove();

  /** @type {ChildNode[]} */
  const placed = [];
  /** @type {Element | null} */
  let previousElement = null;
  for (const child of freshChildren) {
    const node = partners.get(child) ?? child;
    const previous = placed[placed.length - 1] ?? null;
    if (node instanceof Element && child instanceof Element) morph(node, child, isPoll);
    else if (node.nodeValue !== child.nodeValue) node.nodeValue = child.nodeValue;
    // Moving an element would take its focus away, so text moves around it, and so do others around the focused one.
    const isInOrder =
      node instanceof Element
        ? !(previousElement && comesBefore(node, previousElement))
        : node.previousSibling === previous;
    if (!isInOrder && node.contains(document.activeElement)) {
      node.before(...placed.filter((earlier) => comesBefore(node, earlier)));
    } else if (node === child || !isInOrder) {
      if (previous) previous.after(node);
      else old.prepend(node);
    }
    placed.push(node);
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
 * Finds the old node for each fresh one: first one that holds the same form, then the likest of its kind.
 * @param {ChildNode[]} oldNodes
 * @param {ChildNode[]} freshNodes
 */
function pairUp(oldNodes, freshNodes) {
  /** @type {Map<ChildNode, ChildNode>} */
  const partners = new Map();
  const unpaired = new Set(oldNodes);
  for (const keyOf of [kindAndForm, kindAndClass, kind]) {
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

/** @param {Node} node */
function kindAndClass(node) {
  return node instanceof Element ? `${kind(node)} ${node.getAttribute("class")}` : "";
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
