import { html } from "./preact.js";

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18";

// Strokes on a 24 by 24 grid.
const SHAPES = {
  bars: "M5 20V11m7 9V4m7 16v-6",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  danger: `${RING}M9 9l6 6m0-6l-6 6`,
  down: "M6 9l6 6l6-6",
  download: "M12 4v11m-5-5l5 5l5-5M5 20h14",
  flag: "M6 21V4h12l-2.5 4.5L18 13H6",
  forward: "M5 12h14m-6-6l6 6l-6 6",
  home: "M4 11l8-7l8 7v9h-5.5v-5.5h-5V20H4z",
  info: `${RING}M12 11v5.5m0-9v.01`,
  link: "M10 14l4-4m-3.5-3l1.3-1.3a4.6 4.6 0 0 1 6.5 6.5L17 13.5m-3.5 3.5l-1.3 1.3a4.6 4.6 0 0 1-6.5-6.5L7 10.5",
  menu: "M4 7h16M4 12h16M4 17h16",
  page: "M6 3h8l4 4v14H6zM9.5 12h5m-5 4h5",
  people: "M9 5a3 3 0 1 0 0 6a3 3 0 1 0 0-6M3 20c0-7 12-7 12 0M16 5.2a3 3 0 0 1 0 5.6M18 15c2 .8 3 2.5 3 5",
  plus: "M12 5v14M5 12h14",
  ring: RING,
  sliders: "M4 7h16M4 17h16M9 4v6m6 4v6",
  success: `${RING}M8 12.3l2.8 2.8L16 9.5`,
  trend: "M3 16l5-6l5 4l8-8",
  up: "M6 15l6-6l6 6",
  upload: "M12 16V5m-5 5l5-5l5 5M5 20h14",
  warning: "M12 4l9.5 16h-19zm0 6v4.5m0 2.7v.01",
};

/** Decoration only: the words beside an icon carry its meaning. */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${SHAPES[name]} /></svg>`;
}
