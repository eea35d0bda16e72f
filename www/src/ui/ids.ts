/** Without case or accents, for searching. */
export const fold = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** "Sin conexión" gives "sin-conexion". */
export const slug = (name: string) =>
  fold(name)
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 48)
    .replace(/^-|-$/g, "");

/** `wanted`, or the first of `wanted_2`, `wanted_3`… that is not taken. */
export function freeId(wanted: string, taken: Iterable<string>, separator = "_") {
  const used = new Set(taken);
  let id = wanted;
  for (let number = 2; used.has(id); number++) id = `${wanted}${separator}${number}`;
  return id;
}
