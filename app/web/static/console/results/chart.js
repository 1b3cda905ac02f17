// Charts are drawn by the server, once, for these pages and for the annex alike.
import { html, useLayoutEffect, useRef, useState } from "../../shared/preact.js";
import { ErrorNotice } from "../../shared/ui.js";
import { useScope, useSession } from "../context.js";
import { useLatest } from "../hooks/use-latest.js";
import { Working } from "../parts/working.js";
import { cellEvents, cellOf, prepareCells } from "./chart-cells.js";

/** In the server's range, and in steps, so that leads with similar windows share a drawing. */
const drawable = (width) => Math.min(1200, Math.max(280, Math.floor(width / 20) * 20));

function useWidth(box) {
  const [width, setWidth] = useState(null);
  useLayoutEffect(() => {
    // An observer first reports with the next frame.
    setWidth(drawable(box.current.clientWidth));
    const observer = new ResizeObserver(([{ target }]) => setWidth(drawable(target.clientWidth)));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return width;
}

/** The chart at `address`, drawn again when `stamp` changes. With `onCell`, a heat map's cells are buttons. */
export function Drawing({ address, query, stamp, onCell }) {
  const { api } = useSession();
  const box = useRef(null);
  const width = useWidth(box);

  async function load() {
    if (width === null) return undefined;
    const response = await api.request("GET", address, { query: { ...query, width } });
    return response.text();
  }
  const { data: drawing, error, reload } = useLatest(load, [address, JSON.stringify(query), width], stamp);

  useLayoutEffect(() => {
    if (!drawing) return;
    const { current } = box;
    const hadFocus = current.contains(document.activeElement);
    const place = cellOf(current.querySelector("[tabindex='0']"));
    current.replaceChildren(new DOMParser().parseFromString(drawing, "image/svg+xml").documentElement);
    const cell = onCell && prepareCells(current, place);
    if (hadFocus) cell?.focus({ preventScroll: true });
  }, [drawing]);

  return html`
    <div ref=${box} class="chart-box" ...${onCell && cellEvents(onCell)} />
    ${error ? html`<${ErrorNotice} error=${error} retry=${reload} />` : !drawing && html`<${Working} otherwise="Drawing the chart" />`}`;
}

/** One of the charts of the sample in view. */
export function Chart({ name, query, ...rest }) {
  const { address, asked } = useScope();
  return html`<${Drawing} address="${address}/charts/${name}" query=${{ ...asked, ...query }} ...${rest} />`;
}
