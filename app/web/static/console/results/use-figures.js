import { useEffect } from "../../shared/preact.js";
import { useScope } from "../context.js";
import { useLatest } from "../hooks/use-latest.js";
import { useLive } from "../hooks/use-live.js";

/** The sample's agreement, kept live, and asked for at once when the sample itself has changed. */
export function useAgreement() {
  const { address, asked, sample } = useScope();
  const live = useLive(`${address}/agreement`, asked);
  useEffect(() => {
    if (live.data) live.reload();
  }, [sample.closed_at, sample.size]);
  return live;
}

/** Another of the sample's routes, read again only when the sample has changed, or `stamp`. */
export function useFigures(route, query, stamp) {
  const scope = useScope();
  const asked = { ...scope.asked, ...query };
  return useLatest(
    () => scope.api.get(`${scope.address}/${route}`, asked),
    [JSON.stringify(asked)],
    `${scope.stamp} ${stamp}`,
  );
}
