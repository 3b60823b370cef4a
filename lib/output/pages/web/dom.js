// Every element is made here, and a string only ever becomes a text node, so names stay text.

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes False and undefined leave one out.
 * @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Record<string, string | number>} properties Custom properties, without their dashes.
 */
export function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  return element;
}

/** @param {Child} content @param {() => void} press @param {Attributes} attributes */
export function button(content, press, attributes = {}) {
  const element = html('button', {type: 'button', ...attributes}, content);
  element.addEventListener('click', press);
  return element;
}

/**
 * Calls `react` once the element has a width, and whenever that changes.
 * @param {HTMLElement} element
 * @param {(width: number) => void} react
 */
export function onWidth(element, react) {
  let known = 0;
  const check = () => {
    if (element.offsetWidth > 0 && element.offsetWidth !== known)
      react((known = element.offsetWidth));
  };
  // Not within the observer's call, where a change of height counts as an error.
  new ResizeObserver(() => requestAnimationFrame(check)).observe(element);
  queueMicrotask(check);
}

/**
 * Keeps room for the longest text that `code` will hold, so that nothing moves as it changes.
 * @param {string} longest
 * @param {HTMLElement} code
 */
export function withRoomFor(longest, code) {
  return html('div', {class: 'room', 'data-longest': longest}, code);
}

const ICONS = {
  good: 'M3 8.5l3.2 3.2L13 4.8',
  bad: 'M4 4l8 8M12 4l-8 8',
  warn: 'M8 3v6M8 12.6v.1',
  none: 'M4.5 8h7',
  play: 'M5 3l8 5-8 5z',
  pause: 'M5.5 3v10M10.5 3v10',
  back: 'M4 3.5v9M12 4L7 8l5 4z',
  next: 'M12 3.5v9M4 4l5 4-5 4z',
};

/** @param {keyof typeof ICONS} name @param {string} [meaning] For those who cannot see it. */
export function icon(name, meaning) {
  const voice = meaning ? {role: 'img', 'aria-label': meaning} : {'aria-hidden': true};
  return svg(
    'svg',
    {class: `icon ${name}`, viewBox: '0 0 16 16', ...voice},
    meaning && svg('title', {}, meaning),
    svg('path', {d: ICONS[name]}),
  );
}

/** @param {string} title @param {string} hint @param {(Child | Child[])[]} children */
export function card(title, hint, ...children) {
  return html(
    'section',
    {class: 'card'},
    html('header', {}, html('h3', {}, title), hint && html('p', {class: 'hint'}, hint)),
    ...children,
  );
}

/** @param {string} text With code in backticks. */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html('code', {}, part) : part));
}

/** @param {string} text Without its capital and full stop. */
function sentence(text) {
  return withCode(`${text[0].toUpperCase()}${text.slice(1)}.`);
}

/** @param {string} text A sentence without its capital and full stop. */
export function notice(text) {
  return html('p', {class: 'notice'}, sentence(text));
}

/** @param {string} text Likewise: that nothing drives a scene. */
export function undrivenBanner(text) {
  return html('p', {class: 'undriven warn'}, icon('warn'), html('span', {}, sentence(text)));
}

/** @param {string[]} premises Likewise. */
export function premisesList(premises) {
  return (
    premises.length > 0 &&
    html(
      'section',
      {class: 'notice premises'},
      html('h3', {}, 'What this rests on'),
      html(
        'ul',
        {},
        premises.map((text) => html('li', {}, sentence(text))),
      ),
    )
  );
}

/** @param {string} command */
export function commandLine(command) {
  // A line would otherwise break between the dashes of a flag.
  const code = html(
    'code',
    {},
    command.split(/(?<= )(?=-)/).map((part) => html('span', {}, part)),
  );
  const copy = button(
    'Copy',
    async () => {
      const selection = getSelection();
      if (selection) selection.selectAllChildren(code);
      try {
        await navigator.clipboard.writeText(command);
        copy.textContent = 'Copied';
      } catch (refusal) {
        copy.textContent = 'Selected';
      }
      setTimeout(() => (copy.textContent = 'Copy'), 1500);
    },
    {'aria-live': 'polite'},
  );
  return html('div', {class: 'command'}, code, copy);
}

/** @param {string} kind @param {Child[]} title @param {(string | false)[]} facts */
export function masthead(kind, title, facts) {
  return html(
    'header',
    {class: 'masthead'},
    html('p', {class: 'brand'}, html('b', {}, 'animbus'), ` ${kind}`),
    html('h1', {}, title),
    html('p', {class: 'facts'}, facts.filter(Boolean).join(' · ')),
  );
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @returns {unknown} */
export function pageData() {
  const holder = document.getElementById('data');
  return JSON.parse((holder && holder.textContent) || 'null');
}
