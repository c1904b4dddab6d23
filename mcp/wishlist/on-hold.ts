const IT = "(?: it| this)?";
// "skip the core" and "don't use Ha" speak of something else, so these verbs must end their clause.
const CLAUSE_END = String.raw`\s*(?:$|[,.;…!])`;

const PHRASES = [
  String.raw`not (?:tonight|today|now|yet|this)\b`,
  String.raw`on hold\b`,
  String.raw`(?:paused|postponed|disabled)\b`,
  String.raw`tomorrow\b`,
  String.raw`next (?:week|month|year|season)\b`,
  `(?:skip|ignore)${IT}(?: tonight| for now)?${CLAUSE_END}`,
  `(?:don't|dont|do not|never) (?:shoot|image|run|start|use)${IT}(?: tonight| yet)?${CLAUSE_END}`,
].map((phrase) => new RegExp(String.raw`\b${phrase}`, "i"));

/** Whether a remark says that its target should wait. */
export const saysOnHold = (remark: string): boolean => PHRASES.some((phrase) => phrase.test(remark));
