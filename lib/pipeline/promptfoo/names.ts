/** Numbers each name that repeats an earlier one: promptfoo lets names repeat, and a report must tell them apart. */
export function numberRepeats(names: string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let unique = name;
    for (let number = 2; taken.has(unique); number += 1) unique = `${name} #${number}`;
    taken.add(unique);
    return unique;
  });
}
