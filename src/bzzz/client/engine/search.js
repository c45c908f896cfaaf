// The search, as WebAssembly. A question and its answer are one block of bytes, which only Python reads.

// The module's constants come first in memory, and its stack grows down towards them.
const STACK_TOP = 4 << 20;
const BLOCK = STACK_TOP;
const WORKSPACE = 5 << 20;
const PAGE = 1 << 16;

/**
 * @param {BufferSource} code
 * @returns {Promise<(question: Uint8Array) => Uint8Array>}
 */
export async function loadSearch(code) {
  const memory = new WebAssembly.Memory({ initial: WORKSPACE / PAGE });
  const stack = new WebAssembly.Global({ value: "i32", mutable: true }, STACK_TOP);
  const { instance } = await WebAssembly.instantiate(code, {
    env: { __linear_memory: memory, __stack_pointer: stack },
  });
  const exported = /** @type {Record<string, (...numbers: number[]) => number>} */ (instance.exports);
  memory.grow(Math.ceil(exported.workspace_size() / PAGE));
  exported.start(WORKSPACE);
  const bytes = new Uint8Array(memory.buffer);
  return (question) => {
    stack.value = STACK_TOP; // a failure leaves it where it was
    bytes.set(question, BLOCK);
    if (exported.answer(BLOCK, WORKSPACE)) throw new Error("The search failed");
    return bytes.slice(BLOCK, BLOCK + question.length);
  };
}
