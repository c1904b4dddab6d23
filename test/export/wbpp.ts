/** What WBPP takes a grouping keyword's value to be: the last match in the whole path. */
export const wbppValue = (keyword: string, path: string) =>
  [...path.matchAll(new RegExp(`[^a-z0-9]${keyword}[-_ ]([a-z0-9 ():.-]+)`, "gi"))].at(-1)?.[1] ?? null;

/** The calibration that WBPP may use for a frame: that whose every keyword the frame has too. */
export const wbppCandidates = <File extends { path: string }>(
  root: string,
  keywords: string[],
  of: File,
  all: File[],
) =>
  all.filter(({ path }) =>
    keywords.every((keyword) =>
      [null, wbppValue(keyword, `${root}/${of.path}`)].includes(wbppValue(keyword, `${root}/${path}`)),
    ),
  );
