// The data that the C++ of lib/output/pages puts in a page. Only the type checker reads this file.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {[value: number | null, text: string]} Figure Null is infinite or unknown. */

/**
 * @typedef {object} GraphNode
 * @property {'ticket' | 'phase' | 'ignition' | 'depot' | 'hub'} kind
 * @property {string} name
 * @property {string} detail
 * @property {string} wholeDetail Not cut to fit the box.
 * @property {Box} box
 */

/**
 * @typedef {object} GraphEdge
 * @property {number} from A node, or -1 for a stage's border.
 * @property {number} to
 * @property {boolean} immediate
 * @property {Point[]} curve
 * @property {Point} tip
 * @property {string[]} label
 * @property {Point} labelAt
 */

/**
 * @typedef {object} Graph
 * @property {{key: string, node: number, stage: number}[]} cells `stage` is -1 unless it is one.
 * @property {string[]} phases
 * @property {string[]} layers
 * @property {number[]} machineOf By phase: 0 for the bus, and from 1 for the layers.
 * @property {number[]} assumed The phases whose length is a guess.
 * @property {string[]} roads
 * @property {string[]} conditions By road.
 * @property {string} missing If not empty, why there is no layout.
 * @property {Point} size
 * @property {GraphNode[]} nodes The phases come first.
 * @property {(Omit<GraphNode, 'kind'> & {isLayer: boolean})[]} stages And layers.
 * @property {GraphEdge[]} edges By road.
 */

/**
 * @typedef {object} Rate
 * @property {string} name
 * @property {[value: number, text: string]} rate
 * @property {[low: number, high: number, text: string]} [interval]
 */

/** @typedef {{run: string, story: string, command: string}} Example */
/**
 * @typedef {object} Place Where some runs end. An id is -1 for none.
 * @property {string} text
 * @property {number} cell
 * @property {number} phase
 * @property {[value: number, text: string]} rate
 */
/**
 * @typedef {Rate & {trouble: boolean, allowedBy: string[], places: Place[],
 *   example?: Example}} Outcome
 */
/**
 * @typedef {object} Labels By id: what differs from the graph, at a point with params of its own.
 * @property {Record<string, [detail: string, wholeDetail: string]>} nodes
 * @property {Record<string, [label: string[], condition: string]>} roads
 */
/**
 * @typedef {object} Check
 * @property {string} check
 * @property {boolean | null} passed
 * @property {boolean} inconclusive
 * @property {string} evidence
 * @property {string} command If not empty, it replays a run that breaks the promise.
 */
/** @typedef {{share: Figure, loops: Figure, seconds: Figure, reached: Figure}} PhaseFigures */

/**
 * @typedef {object} Details
 * @property {string} loops
 * @property {string} time
 * @property {{label: string, part: [value: number, text: string]}[]} bins
 * @property {PhaseFigures[]} phases
 * @property {Figure[]} roads
 * @property {{name: string, mean: Figure}[]} variables
 * @property {string[][]} measures A header, and a row for each figure.
 * @property {{variable: string, flag: string}[]} undriven
 */

/**
 * @typedef {object} Result
 * @property {[value: number, text: string][]} swept
 * @property {string} settings
 * @property {string} method
 * @property {boolean} failed
 * @property {Outcome[]} outcomes
 * @property {(Rate & {cell: number})[]} depots
 * @property {Figure} loops
 * @property {Figure} seconds
 * @property {{name: string, isCondition: boolean, figure: Figure}[]} measures
 * @property {Check[]} checks
 * @property {string[]} notes
 * @property {string} command
 * @property {Details | null} details
 * @property {Labels | null} labels
 */

/**
 * @typedef {object} Group A scene under a scenario: one result, or the points of a sweep.
 * @property {string} file
 * @property {string} scene
 * @property {string} scenario
 * @property {string} cast
 * @property {boolean} endless
 * @property {string} undriven If not empty, it says that nothing drives the scene.
 * @property {string[]} premises What a random player does, and what was assumed or left out.
 * @property {number} graph
 * @property {string[]} swept
 * @property {Result[]} results
 */

/**
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} method
 * @property {boolean} incomplete
 * @property {string[]} notRun Each names a scene that has no result, and says why.
 * @property {string[]} cautions What was passed over, or run otherwise than it was given.
 * @property {Graph[]} graphs
 * @property {Group[]} groups
 */

/**
 * @typedef {[time: number, kind: string, subject: string, detail: string,
 *   layer: string]} RunEvent
 */
/**
 * @typedef {[time: number, kind: 'cell' | 'phase' | 'road', id: number, length: number,
 *   loops: number, part: number, fade: number]} Visit
 */
/**
 * @typedef {[time: number, clip: number, x: number, y: number, rotation: number, scaleX: number,
 *   scaleY: number]} PoseKey
 */
/** @typedef {{type: string, leftAt: number | null, keys: PoseKey[]}} Track */
/** @typedef {{name: string, boolean: boolean, actor: number, values: Point[]}} Series */

/**
 * @typedef {object} ReplayData
 * @property {string} file
 * @property {string} scene
 * @property {string} scenario
 * @property {string} settings
 * @property {string} run
 * @property {string} command
 * @property {string} outcome
 * @property {boolean} trouble
 * @property {string} story
 * @property {number} length
 * @property {string} cut If not empty, what was left out.
 * @property {string} undriven If not empty, it says that nothing drives the scene.
 * @property {string[]} premises What a random player does, and what was assumed or left out.
 * @property {Graph} graph
 * @property {string[]} clips
 * @property {RunEvent[]} events
 * @property {Visit[][]} visits By machine.
 * @property {Series[]} series
 * @property {Track[]} tracks
 */

/**
 * @typedef {object} Part What can be picked in a graph.
 * @property {'node' | 'stage' | 'road'} kind
 * @property {string} text Its name, and a line for each fact.
 * @property {SVGElement[]} drawn
 * @property {Point} at
 * @property {Part[]} roadsIn
 * @property {Part[]} roadsOut
 */

/** @typedef {(kind: 'nodes' | 'roads', id: number) => void} Find Shows it in the graph. */
/** @typedef {{group: Group, result: Result, anchor: string}} Entry A row of a report. */
/** @typedef {{element: HTMLElement, show: (time: number) => void}} Panel A part of a replay. */
/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
