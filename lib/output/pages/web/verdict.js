import {counted, html, icon, withCode} from './dom.js';
import {meaningOf} from './figures.js';

/** @param {Result} result */
function troublesOf(result) {
  return result.outcomes.filter((outcome) => outcome.trouble && outcome.rate[0] > 0);
}

/** @param {Result} result */
export function troubleRate(result) {
  return troublesOf(result).reduce((sum, outcome) => sum + outcome.rate[0], 0);
}

/**
 * 2 for a failure, 1 for bad endings that no check judges, else 0.
 * @param {Result} result
 */
export function concern(result) {
  if (result.failed) return 2;
  const isJudged = result.checks.some((check) => check.passed && !check.ofPromise);
  return troubleRate(result) > 0 && !isJudged ? 1 : 0;
}

/** @param {number} level Of `concern`. */
export function concernIcon(level) {
  return level === 2
    ? icon('bad', 'failed')
    : level === 1
      ? icon('warn', 'some runs end badly')
      : icon('good', 'fine');
}

/** @param {Group} group */
export function worstOf({results}) {
  return results.reduce((a, b) => (concern(b) > concern(a) ? b : a));
}

/** @param {Entry} entry */
export function sweptText({group, result}) {
  return group.swept.map((name, i) => `${name}=${result.swept[i][1]}`).join(' ');
}

/** @param {Place[]} places The commonest first. */
function placesText(places) {
  const MOST = 3;
  if (places.length < 2) return places.map(({text}) => ` ${text}`).join('');
  const named = places.slice(0, MOST).map(({text, rate}) => `${rate[1]} ${text}`);
  return `: ${named.join(', ')}${places.length > MOST ? ', and elsewhere' : ''}`;
}

/** @param {Entry} entry */
function problemItems(entry) {
  const {group, result, anchor} = entry;
  const name = [group.scene, group.scenario, sweptText(entry)].filter(Boolean).join(' / ');
  const item = (/** @type {Child[]} */ ...words) =>
    html('li', {}, html('a', {href: `#${anchor}`}, name), ': ', ...words);
  return [
    ...result.checks
      .filter((check) => check.passed === false)
      .map((check) =>
        item('expected ', html('code', {}, check.check), `, but it ${check.evidence}`),
      ),
    ...troublesOf(result)
      .filter((outcome) => !result.failed || outcome.name === 'fault')
      .map(({name: outcome, rate, places, example}) =>
        item(
          html('b', {}, `${rate[1]} ${outcome}`),
          placesText(places),
          ...withCode(
            // Only of a fault does one run say more than the outcome's name.
            example && outcome === 'fault'
              ? `; in run ${example.run}, ${example.story}`
              : ` (${meaningOf(outcome, group.endless)})`,
          ),
        ),
      ),
  ];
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
 * What went wrong, worst first.
 * @param {Entry[]} entries
 * @param {ReportData} report
 */
export function verdict(entries, {incomplete, notRun, cautions}) {
  const MOST_AT_FIRST = 5;
  const MOST = 200;
  const worrying = entries
    .filter(({result}) => result.failed || troubleRate(result) > 0)
    .sort(({result: a}, {result: b}) => concern(b) - concern(a) || troubleRate(b) - troubleRate(a));
  const level = incomplete ? 2 : worrying.length > 0 ? concern(worrying[0].result) : 0;
  // Bad endings that the checks put up with are worth a word only if nothing is worse.
  const listed = worrying.filter(({result}) => level === 0 || concern(result) > 0);
  const items = [
    ...notRun.slice(0, MOST).map(notRunItem),
    ...listed.slice(0, MOST).flatMap(problemItems),
  ];
  const unnamed = notRun.length === 0 || notRun.length > MOST;
  const rest = items.splice(MOST_AT_FIRST);
  const beyond = listed.length > MOST;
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
        unnamed &&
        html('p', {}, 'Such scenes are missing here. The command that made this page said why.'),
      cautions.slice(0, MOST_AT_FIRST).map((text) => html('p', {class: 'hint'}, ...withCode(text))),
      cautions.length > MOST_AT_FIRST &&
        html('p', {class: 'hint'}, 'The command that made this page said more of that kind.'),
      level === 0 &&
        items.length > 0 &&
        html('p', {class: 'hint'}, 'Some runs end badly, which the checks allow:'),
      items.length > 0 && html('ul', {}, items),
      rest.length > 0 &&
        html(
          'details',
          {},
          html('summary', {}, beyond ? 'More' : `${rest.length} more`),
          html('ul', {}, rest, beyond && html('li', {}, 'The table has the rest.')),
        ),
    ),
  );
}
