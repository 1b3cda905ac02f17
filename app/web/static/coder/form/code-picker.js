import { count } from "../../shared/format.js";
import { numberKeys, useKeys } from "../../shared/keys.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../../shared/preact.js";
import { chosenIds, describe, isMultiple, toggle } from "../answers.js";
import { KeyButton } from "../key-button.js";
import { CodeList, PROMPT_ID } from "./code-list.js";
import { byNet, createSearch, digitsChoose, isSearchable } from "./search.js";
import { SearchBox } from "./search-box.js";

// Drawing 500 codes for every item would take longer than saving its answer.
const FIRST_LISTED = 40;
// Focusing the search box on a phone would cover the item with the keyboard.
const touchScreen = matchMedia("(pointer: coarse)");

export function focusCodes() {
  const search = touchScreen.matches ? null : document.querySelector(".code-search");
  (search ?? document.querySelector(".codes"))?.focus({ preventScroll: true });
}

function useMatches(question, query) {
  const search = useRef(null);
  return useMemo(() => {
    if (!query) return byNet(question.codes);
    search.current ??= createSearch(question.codes);
    return search.current(query);
  }, [question, query]);
}

/** The open question. `onChange` reports a toggle, and `onConfirm` the value to go on with. */
export function CodePicker({ question, position, value, last, onChange, onConfirm, onSkip }) {
  const [query, setQuery] = useState("");
  const [cursor, setCursor] = useState(null);
  const [listAll, setListAll] = useState(false);
  const [reminded, setReminded] = useState(false);
  const matches = useMatches(question, query);
  const listed = listAll || cursor >= FIRST_LISTED ? matches : matches.slice(0, FIRST_LISTED);
  const current = cursor === null ? undefined : matches[cursor];
  const activeIndex = current ? cursor : null;
  const multiple = isMultiple(question);
  const chosen = chosenIds(value);
  const chosenMayBeHidden = isSearchable(question) && chosen.length > 0;
  const keyed = !query && digitsChoose(question);

  useLayoutEffect(focusCodes, []);

  function search(typed) {
    setQuery(typed.trimStart());
    setCursor(typed.trim() ? 0 : null);
  }

  function choose(code) {
    if (!multiple) return onConfirm(code.id);
    onChange(toggle(question, chosen, code));
    if (query) search("");
  }

  function confirm() {
    if (value !== undefined) onConfirm(value);
    else setReminded(true);
  }

  function enter() {
    if (current && (query || !multiple)) choose(current);
    else if (!query) confirm();
  }

  const move = (step) => setCursor(Math.min(Math.max((cursor ?? -1) + step, 0), matches.length - 1));

  useKeys({
    ...(keyed && numberKeys(matches, choose)),
    0: keyed && multiple && (() => onConfirm([])),
    " ": multiple && current && (() => choose(current)),
    x: onSkip,
    Enter: enter,
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
  });

  function clearOnEscape(event) {
    if (event.key !== "Escape" || !query) return;
    event.preventDefault();
    search("");
  }

  return html`
    <div class="question" onKeyDown=${clearOnEscape}>
      <div class="question-head">
        ${position && html`<p class="eyebrow">${position}</p>`}
        <h2 id=${PROMPT_ID} class="user-text" dir="auto">${question.prompt}</h2>
        ${multiple && html`<p class="muted small">Choose all that apply.</p>`}
        ${
          isSearchable(question) &&
          html`<${SearchBox} query=${query} total=${question.codes.length} found=${matches.length}
            cursor=${activeIndex} onInput=${search} />`
        }
      </div>
      <${CodeList} codes=${listed} chosen=${chosen} cursor=${activeIndex} multiple=${multiple} keyed=${keyed}
        ranked=${Boolean(query)} onChoose=${choose} />
      <div class="question-foot">
        <p class="question-status small" role="status">
          ${matches.length === 0 && `No code matches “${query}”. `}
          ${reminded && chosen.length === 0 && "Choose a code first."}
          ${chosenMayBeHidden && html`Chosen: <strong>${describe(question, value)}</strong>`}
        </p>
        ${
          listed.length < matches.length &&
          html`<${KeyButton} onClick=${() => setListAll(true)}>List all ${count(matches.length)} codes<//>`
        }
        ${onSkip && html`<${KeyButton} shortcut="X" onClick=${onSkip}>Skip question<//>`}
        ${
          multiple &&
          html`
            <${KeyButton} shortcut=${keyed && "0"} onClick=${() => onConfirm([])}>None of these<//>
            <${KeyButton} shortcut="Enter" look="primary small" onClick=${confirm}>${last ? "Save" : "Next"}<//>`
        }
      </div>
    </div>`;
}
