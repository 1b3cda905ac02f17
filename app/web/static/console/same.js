/** Whether two values of plain data are alike throughout, keys in the same order. */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
