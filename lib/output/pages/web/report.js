import {badness, concern, concernIcon, worstOf} from './concern.js';
import {counted, html, masthead, pageData, undrivenBanner} from './dom.js';
import {outcomeStrip, overview} from './overview.js';
import {groupView} from './result.js';
import {verdict} from './verdict.js';

/**
 * It is drawn when first opened, so a page of many scenes stays quick.
 * @param {Group} group
 * @param {Graph} graph
 * @param {boolean} isAlone
 */
function groupSection(group, graph, isAlone) {
  const worst = worstOf(group);
  const summary = html(
    'summary',
    {},
    concernIcon(concern(worst)),
    html('h2', {}, group.scene, html('span', {}, ` / ${group.scenario}`)),
    group.swept.length === 0
      ? outcomeStrip(worst)
      : html('span', {class: 'hint'}, `sweep of ${counted(group.results.length, 'point')}`),
  );
  const element = html('details', {class: 'group'}, summary);
  /** @type {ReturnType<typeof groupView> | undefined} */
  let view;
  const open = (result = worst) => {
    view = view || groupView(group, graph, isAlone);
    element.append(view.element);
    element.open = true;
    view.choose(result);
  };
  element.addEventListener('toggle', () => element.open && !view && open());
  return {element, summary, open};
}

/** @param {Group[]} groups */
function undrivenOpening(groups) {
  const MOST = 3;
  const idle = groups.filter((group) => group.undriven);
  if (idle.length === 0) return null;
  if (groups.length === 1) return undrivenBanner(groups[0].undriven);
  const names = idle.slice(0, MOST).map(({scene, scenario}) => `${scene} / ${scenario}`);
  const more = idle.length > MOST ? ` and ${idle.length - MOST} more` : '';
  return undrivenBanner(
    `nothing drives ${names.join(', ')}${more}: try \`sim --random-player\`, or use \`--set\` ` +
      'or a scenario for the inputs',
  );
}

/** @param {ReportData} report */
function showReport(report) {
  const MOST_OPEN = 4;
  report.groups.sort((a, b) => badness(worstOf(b)) - badness(worstOf(a)));
  const entries = report.groups.flatMap((group, i) =>
    group.results.map((result, j) => ({group, result, anchor: `result-${i + 1}-${j + 1}`})),
  );
  entries.sort((a, b) => badness(b.result) - badness(a.result));
  const sections = report.groups.map((group) =>
    groupSection(group, report.graphs[group.graph], report.groups.length === 1),
  );
  const files = [...new Set(report.groups.map((group) => group.file))];
  document.body.append(
    html(
      'main',
      {class: 'stack'},
      masthead(
        'report',
        [report.title],
        [
          files.length === 1 ? files[0] : counted(files.length, 'file'),
          entries.length > 1 && counted(entries.length, 'result'),
          report.method,
        ],
      ),
      undrivenOpening(report.groups),
      verdict(entries, report),
      entries.length > 0 && overview(entries),
      html(
        'div',
        {},
        sections.map((section) => section.element),
      ),
    ),
  );

  for (const section of sections.length <= MOST_OPEN ? sections : [sections[0]]) section.open();

  const follow = (/** @type {string} */ hash) => {
    const entry = entries.find(({anchor}) => `#${anchor}` === hash);
    if (!entry) return;
    const section = sections[report.groups.indexOf(entry.group)];
    section.open(entry.result);
    section.summary.focus({preventScroll: true});
    requestAnimationFrame(() => section.element.scrollIntoView());
  };
  addEventListener('hashchange', () => follow(location.hash));
  // A link to where the address already points changes no hash.
  addEventListener('click', ({target}) => {
    if (target instanceof HTMLAnchorElement && target.hash === location.hash) follow(target.hash);
  });
  follow(location.hash);
}

showReport(/** @type {ReportData} */ (pageData()));
