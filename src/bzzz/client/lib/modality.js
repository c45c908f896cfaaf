// This module notes from the start whether the player last used a key or a pointer.

/** `keyboard` is null until they have used either. */
export const modality = { keyboard: /** @type {boolean | null} */ (null) };

export function followModality() {
  addEventListener("keydown", () => (modality.keyboard = true), true);
  addEventListener("pointerdown", () => (modality.keyboard = false), true);
}
