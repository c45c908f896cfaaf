/**
 * The error for a case that this client does not know. The type makes tsc find a case that a `switch` has left out.
 * @param {string} what
 * @param {never} value
 */
export const unknown = (what, value) => new Error(`unknown ${what}: ${JSON.stringify(value)}`);
