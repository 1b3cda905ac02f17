// A heat map's cells as buttons: one tab stop, arrow keys between them, and Enter or a click to open one.

import { same } from "../same.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The machine's code is null in the column of invalid labels. */
export function cellOf(element) {
  return element && { human: element.dataset.human, machine: element.dataset.machine || null };
}

function makeButton(cell) {
  // A button's aria-label must repeat its visible words, so the cell's title names it instead.
  cell.removeAttribute("aria-label");
  cell.setAttribute("role", "button");
  cell.setAttribute("tabindex", "-1");
}

/** Makes buttons of the cells that hold answers, and returns the tab stop: the cell at `place`, or the first. */
export function prepareCells(box, place) {
  const cells = [...box.querySelectorAll(".chart-cell[data-human]:not([data-count='0'])")];
  cells.forEach(makeButton);
  const stop = cells.find((cell) => same(cellOf(cell), place)) ?? cells[0];
  stop?.setAttribute("tabindex", "0");
  return stop;
}

/** The nearest button in a direction. Those in line come first, and empty cells are passed over. */
function neighbour(box, from, [right, down]) {
  const origin = from.getBoundingClientRect();
  const ahead = [...box.querySelectorAll("[role=button]")].flatMap((cell) => {
    const { x, y } = cell.getBoundingClientRect();
    const along = (x - origin.x) * right + (y - origin.y) * down;
    const aside = Math.abs((x - origin.x) * down + (y - origin.y) * right);
    return along > origin.height / 2 ? [{ cell, distance: along + 100 * aside }] : [];
  });
  return ahead.sort((one, other) => one.distance - other.distance)[0]?.cell;
}

export function cellEvents(open) {
  function moveTo(box, cell) {
    box.querySelector("[tabindex='0']").setAttribute("tabindex", "-1");
    cell.setAttribute("tabindex", "0");
    cell.focus();
  }

  function onClick({ target, currentTarget }) {
    const cell = target.closest("[role=button]");
    if (!cell) return;
    moveTo(currentTarget, cell);
    open(cellOf(cell));
  }

  function onKeyDown(event) {
    const { key, target, currentTarget } = event;
    if (key === "Enter" || key === " ") onClick(event);
    else if (ARROWS[key]) moveTo(currentTarget, neighbour(currentTarget, target, ARROWS[key]) ?? target);
    else return;
    event.preventDefault();
  }

  return { onClick, onKeyDown };
}
