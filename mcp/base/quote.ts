/** Users' words, marked as data and kept short. */
export function quote(text: string, most = 200): string {
  const tidy = text.replace(/\s+/g, " ").trim();
  return JSON.stringify(tidy.length > most ? `${tidy.slice(0, most).replace(/\p{Cs}$/u, "")}…` : tidy);
}
