import { ApiError, UNREACHABLE } from "../../shared/api.js";
import { useLoad } from "../../shared/use-load.js";

/** The component that `load` imports, as a state for Loaded. */
export function useView(load) {
  const { data, error } = useLoad(load, [load]);
  // A failed fetch is a TypeError.
  const failure = error instanceof TypeError ? new ApiError(UNREACHABLE) : error;
  // A browser remembers that an import failed, so only a fresh page can try it again.
  return { data: data?.default, error: failure, reload: () => location.reload() };
}
