// The types of the scripts in assets. Run and what it holds mirror the JSON that the Go code writes into the page.

interface Run {
  /** The instances of each page. */
  instances: Instance[][];
  places: PlaceHistory[];
  start: Move[];
  steps: Firing[];
  first: number;
  lines: number;
  columns: number;
}

interface Instance {
  name: string;
  places: number[];
  /** The instance of the subpage, by the number of its substitution transition. */
  below: Record<string, number>;
}

interface PlaceHistory {
  name: string;
  tokens: string[];
  ranks: number[];
  plain?: boolean;
}

/** Adds n of token t to place p. */
interface Move {
  p: number;
  t: number;
  n: string;
}

interface Firing {
  name: string;
  page: number;
  instance: number;
  transition: number;
  time?: string;
  binding: string;
  moves: Move[];
}

interface Camera {
  x: number;
  y: number;
  scale: number;
}

interface Page {
  svg: SVGSVGElement;
  name: string;
  bounds: { x: number; y: number; width: number; height: number };
  camera?: Camera;
  instance?: number;
}

/** Something that a search can find: a declaration, or with a page, a part of its picture. */
interface Searchable {
  element: HTMLElement | SVGGraphicsElement;
  page?: number;
  text: string;
}

interface HTMLElementEventMap {
  /** The user has opened a substitution transition. The detail is its dataset. */
  descend: CustomEvent<DOMStringMap>;
}
