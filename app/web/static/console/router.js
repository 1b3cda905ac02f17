// A page's address is in the fragment: #/projects/PROJECT/PAGE?sample=SAMPLE.
import { useLayoutEffect, useState } from "../shared/preact.js";

function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function currentRoute() {
  const [where, search] = location.hash.slice(1).split("?");
  return {
    parts: where.split("/").filter(Boolean).map(decode),
    query: Object.fromEntries(new URLSearchParams(search)),
  };
}

export function useRoute() {
  const [route, setRoute] = useState(currentRoute);
  // useEffect would miss a change of address before the first frame.
  useLayoutEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

export function projectLink(project, page = "overview", query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/projects/${encodeURIComponent(project)}/${page}${search && `?${search}`}`;
}

export function go(link) {
  location.hash = link;
}
