// Names for the files and folders of an export, which must do on every system.

const MOST_LETTERS = 60;
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/i;

/** A user's words as one part of a path. Nothing is left that a shell, a script or Windows would act on. */
export function pathPart(words: string): string {
  const letters = [...words.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")].slice(0, MOST_LETTERS);
  const part = letters.join("").replace(/^-|-$/g, "") || "unnamed";
  return DEVICE.test(part) ? `${part}-` : part;
}

/** Gives each name out once, whatever its letter case. A repeat gets `-2`, `-3` and so on before its `ending`. */
export function nameGiver(): (name: string, ending?: string) => string {
  const repeats = new Map<string, number>();
  return function give(name, ending = ""): string {
    const key = (name + ending).toLowerCase();
    const count = (repeats.get(key) ?? 0) + 1;
    repeats.set(key, count);
    return count === 1 ? name + ending : give(`${name}-${count}`, ending);
  };
}
