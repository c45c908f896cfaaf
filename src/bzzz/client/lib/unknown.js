/**
 * Returns the error for a case that this client does not know. Its type makes tsc find what a `switch` left out.
 * @param {string} what
 * @param {never} value
 */
export const unknown = (what, value) => new Error(`unknown ${what}: ${JSON.stringify(value)}`);
