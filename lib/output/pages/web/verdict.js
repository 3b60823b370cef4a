import {concern, concernIcon, isDoubtful, troublesOf} from './concern.js';
import {counted, html, withCode} from './dom.js';
import {meaningOf} from './figures.js';

const MOST_LISTED = 200;

/** @param {Entry} entry */
export function entryName({group, result}) {
  const point = group.swept.map((name, i) => `${name}=${result.swept[i][1]}`).join(' ');
  return [group.scene, group.scenario, point].filter(Boolean).join(' / ');
}

/** @param {Place[]} places The commonest first. */
function placesText(places) {
  const MOST = 3;
  if (places.length < 2) return places.map(({text}) => ` ${text}`).join('');
  const named = places.slice(0, MOST).map(({text, rate}) => `${rate[1]} ${text}`);
  return `: ${named.join(', ')}${places.length > MOST ? ', and elsewhere' : ''}`;
}

/** @param {Entry} entry @param {(Child | Child[])[]} words */
function entryItem(entry, ...words) {
  return html('li', {}, html('a', {href: `#${entry.anchor}`}, entryName(entry)), ': ', ...words);
}

/** @param {Entry} entry @param {Outcome} outcome */
function endingItem(entry, {name, rate, places, example, allowedBy}) {
  // Only of a fault does one run say more than the outcome's name.
  const story =
    example && name === 'fault'
      ? `; in run ${example.run}, ${example.story}`
      : ` (${meaningOf(name, entry.group.endless)})`;
  const isOverlooked = name !== 'fault' && entry.result.checks.length > 0;
  return entryItem(
    entry,
    html('b', {}, `${rate[1]} ${name}`),
    placesText(places),
    withCode(story),
    allowedBy.length > 0
      ? allowedBy.flatMap((check, i) => [i ? ' and ' : '; allowed by ', html('code', {}, check)])
      : isOverlooked && '; no check allows for that',
  );
}

/** @param {Entry} entry */
function problemItems(entry) {
  const {result} = entry;
  return [
    ...result.checks
      .filter((check) => check.passed === false)
      .map(({check, evidence}) =>
        entryItem(entry, 'expected ', html('code', {}, check), `, but it ${evidence}`),
      ),
    ...troublesOf(result)
      .filter(({name, allowedBy}) => (result.failed ? name === 'fault' : allowedBy.length === 0))
      .map((outcome) => endingItem(entry, outcome)),
  ];
}

/** @param {Entry} entry */
function doubtItems(entry) {
  return entry.result.checks
    .filter(isDoubtful)
    .map(({check, passed, evidence}) =>
      entryItem(
        entry,
        html('code', {}, check),
        withCode(passed ? ` passed: it ${evidence}` : ` was not judged: ${evidence}`),
      ),
    );
}

/** @param {Entry} entry */
function allowedItems(entry) {
  return troublesOf(entry.result).map((outcome) => endingItem(entry, outcome));
}

/** @param {string} why */
function notRunItem(why) {
  return html('li', {}, html('b', {}, 'Not run: '), ...withCode(why));
}

/** @param {Entry[]} entries */
function headline(entries) {
  const results = entries.map((entry) => entry.result);
  const given = results.flatMap((result) => result.checks);
  const checks = given.filter(({passed}) => passed !== null);
  const skipped = given.length - checks.length;
  const failed = checks.filter((check) => !check.passed).length;
  const unsure = checks.filter((check) => check.passed && check.inconclusive).length;
  const faulty = results.filter((result) => troublesOf(result).some(({name}) => name === 'fault'));
  const unjudged = results.filter((result) => concern(result) === 1);
  const among = (/** @type {Result[]} */ some) =>
    results.length > 1 ? ` in ${some.length} of ${results.length} results` : '';
  const all =
    skipped > 0
      ? counted(checks.length, 'check')
      : ['The check', 'Both checks'][checks.length - 1] || `All ${counted(checks.length, 'check')}`;
  const sentences = [
    failed > 0 && `${failed} of ${counted(checks.length, 'check')} failed`,
    faulty.length > 0 && `Runs fault${among(faulty)}`,
    failed === 0 &&
      checks.length > 0 &&
      `${all} passed` + (unsure > 0 ? `, ${unsure} inconclusively` : ''),
    skipped > 0 && `${counted(skipped, 'check')} not judged`,
    unjudged.length > 0 && `Some runs end badly${among(unjudged)}`,
  ].filter(Boolean);
  return `${sentences.join('. ') || 'No run ends badly'}.`;
}

/**
 * A list that shows its first few items until asked for more.
 * @param {string} kind
 * @param {HTMLElement[]} items
 * @param {number} atFirst
 * @param {string} [heading]
 */
function foldedList(kind, items, atFirst, heading) {
  const rest = items.slice(atFirst, MOST_LISTED);
  const beyond = items.length - MOST_LISTED;
  return (
    items.length > 0 &&
    html(
      'div',
      {class: kind},
      heading && html('p', {class: 'hint'}, heading),
      html('ul', {}, items.slice(0, atFirst)),
      rest.length > 0 &&
        html(
          'details',
          {},
          html('summary', {}, `${(items.length - atFirst).toLocaleString('en')} more`),
          html('ul', {}, rest),
          beyond > 0 && html('p', {class: 'hint'}, `${counted(beyond, 'other')} not listed here.`),
        ),
    )
  );
}

/**
 * What went wrong, and what is in doubt.
 * @param {Entry[]} entries The worst first.
 * @param {ReportData} report
 */
export function verdict(entries, {incomplete, notRun, cautions}) {
  const level = incomplete ? 2 : entries.length > 0 ? concern(entries[0].result) : 0;
  const caution = (/** @type {string} */ text) => html('li', {}, withCode(text));
  return html(
    'section',
    {class: `verdict ${['good', 'warn', 'bad'][level]}`},
    concernIcon(level),
    html(
      'div',
      {},
      html(
        'h2',
        {},
        incomplete && 'Not every scene could be run. ',
        entries.length > 0 && headline(entries),
      ),
      incomplete &&
        notRun.length === 0 &&
        html('p', {}, 'Such scenes are missing here. The command that made this page said why.'),
      foldedList('cautions hint', cautions.map(caution), 5),
      foldedList('problems', [...notRun.map(notRunItem), ...entries.flatMap(problemItems)], 5),
      // Bad endings that the checks put up with are worth a word only if nothing is worse.
      level === 0 &&
        foldedList('allowed', entries.flatMap(allowedItems), 5, 'Some runs end badly:'),
      foldedList('doubts', entries.flatMap(doubtItems), 3, 'Not settled:'),
    ),
  );
}
