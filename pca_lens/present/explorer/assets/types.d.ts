// deno-lint-ignore-file no-var
// What Python sends: index.py, fit.py, components.py and rows.py build it.

type Range2 = [number, number];
type Point = [number, number];

interface Figure {
  data: object[];
  // deno-lint-ignore no-explicit-any
  layout: Record<string, any>;
}

interface Choices {
  standardize: boolean;
  target: number;
  /** Whether something other than the slider decides how many are kept. */
  rule: boolean;
  x: number;
  y: number;
  z: number;
  colour: string;
  three_d: boolean;
  pairs: boolean;
  stretch: boolean;
  ellipses: boolean;
  noise_line: boolean;
  [option: string]: string | number | boolean;
}

interface Index {
  table: string;
  choices: Choices;
  /** The choices that need nothing from the server. */
  live: string[];
  /** The key of each scaling's fit, under "true" and "false". */
  fits: Record<string, string>;
  /** Every key that is still of use begins with one of these. */
  stems: string[];
  language: string;
  dark: boolean;
  html: { page: string; [slot: string]: string };
  answer?: { question: number; html: string; neighbours?: number[] };
}

interface Line {
  share: number | null;
  label: string;
}

interface FitPart {
  rows: string;
  basis: string;
  notices: string;
  alerts: string;
  scree: Figure;
  bars: string[];
  rule: Line & { kept: number } | null;
  targets: Record<number, Line & { kept: number; percent: string }>;
}

interface KeptPart {
  headline: string;
  axes: string;
  planes: string;
  loadings: string;
  note: string;
  pairs: number;
}

interface LoadingsPart {
  figure: Figure;
  columns: { name: string; colour: string; spoken: string }[];
  weak: boolean[];
  gloss: string;
  note: string;
}

interface AxisPart {
  name: string;
  titles: [kept: string, dropped: string];
  meaning: string;
  /** In units of `unit`, which keeps any table within the range of a float32. */
  scores: Float32Array;
  unit: number;
  range: Range2;
}

interface PlanePart {
  figure: Figure;
  ranges: [Range2, Range2] | null;
  shares: Record<number, string>;
  notes: string;
  tips: Record<string, Point>;
}

/** A column's cell for each point: numbers, or codes into `texts`. */
interface Cells {
  title: string;
  values: Float32Array | Uint32Array;
  texts?: string[];
}

interface RowsPart {
  count: number;
  /** In a table of `total` rows; absent when the points are its rows in order. */
  positions?: Uint32Array;
  total: number;
  size: number;
  opacity: number;
  frame: Figure["layout"];
  symbols: string[];
  shapes?: Uint8Array;
  /** 0 for an ordinary row, 1 for one with filled-in cells, 2 for one that was left out. */
  states?: Uint8Array;
  legend: string;
  cells?: Cells;
  unnamed: string;
}

interface ColourPart {
  codes?: Uint8Array;
  colours: string[];
  shapes: number[];
  legend: string;
  cells?: Cells;
}

interface NoisePart {
  trace: object;
  verdicts: Record<number, string>;
  alert: string;
}

/** All that is on screen for one set of choices. */
interface Picture {
  choices: Choices;
  key: string;
  fit: FitPart;
  line: Line & { kept: number };
  kept: KeptPart;
  loadings: LoadingsPart;
  components: number[];
  axes: AxisPart[];
  rows: RowsPart;
  colour: ColourPart;
  planeKey: string;
  plane?: PlanePart;
  noise?: NoisePart;
  names?: string[];
  options?: string;
}

/** Scores on screen: a point is at `values[i] * scale + offset` pixels. */
interface Placement {
  values: Float32Array;
  scale: number;
  offset: number;
}

interface Panel {
  box: { left: number; top: number; width: number; height: number };
  x: Placement;
  y: Placement;
}

/** What the person asks about: one row, or one or two selections as base64 bit masks. */
interface Question {
  id: number;
  row?: number;
  selections?: string[];
}

/** What surrounds the explorer. A saved page has neither function. */
interface Host {
  changed?(name: string, value: unknown): void;
  asked?(): void;
}

declare var Plotly: {
  react(node: HTMLElement, figure: Figure & { config: object }): Promise<unknown>;
  purge(node: HTMLElement): void;
};

// How the app's separate components find each other.
declare var pcaLensConnection: object | undefined;
declare var pcaLensParts: Uint8Array[] | undefined;
declare var pcaLensReport: ((report: object) => void) | undefined;
