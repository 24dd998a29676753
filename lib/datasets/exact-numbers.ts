const MAY_BE_INEXACT = /[:,[]\s*-?(\d{16}|NaN|Infinity)/;
const WORD_OR_QUOTE = /\\.|"|[\w.+-]+/g;

/** JSON in which a 64-bit id, which would be rounded, has become text. NaN is how Python writes a missing value. */
export function withExactNumbers(json: string): string {
  if (!MAY_BE_INEXACT.test(json)) return json;
  let isInString = false;
  return json.replace(WORD_OR_QUOTE, (token) => {
    if (token === '"') isInString = !isInString;
    if (isInString) return token;
    if (token === 'NaN') return 'null';
    return /^-?(\d+|Infinity)$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  });
}
