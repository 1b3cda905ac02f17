/** 12345 gives "12,345". */
export const count = (number) => number.toLocaleString("en");

/** plural(1, "item") gives "1 item", and plural(2, "stratum", "strata") gives "2 strata". */
export const plural = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

/** A rough length of time, such as "12 min" or "1 h 5 min". */
export function duration(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  if (minutes < 60) return `${minutes} min`;
  const hours = `${Math.floor(minutes / 60)} h`;
  return minutes % 60 ? `${hours} ${minutes % 60} min` : hours;
}
