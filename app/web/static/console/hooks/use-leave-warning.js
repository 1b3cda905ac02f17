import { useLayoutEffect } from "../../shared/preact.js";

/** Asks before a link, a reload or a closed tab throws away edits. */
export function useLeaveWarning(unsaved) {
  useLayoutEffect(() => {
    if (!unsaved) return;
    const beforeUnload = (event) => event.preventDefault();
    const beforeLink = (event) => {
      if (event.target.closest("a[href^='#']") && !confirm("Leave without saving your changes?")) {
        event.preventDefault();
      }
    };
    addEventListener("beforeunload", beforeUnload);
    addEventListener("click", beforeLink);
    return () => {
      removeEventListener("beforeunload", beforeUnload);
      removeEventListener("click", beforeLink);
    };
  }, [unsaved]);
}
