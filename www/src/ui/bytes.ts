export const randomBytes = (length: number) => crypto.getRandomValues(new Uint8Array(length));

/** Unlike `crypto.randomUUID`, this works on a server that is reached over plain HTTP. */
export const randomId = () =>
  Array.from(randomBytes(16), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Unlike `Blob.text`, `readAsText` heeds the mark of the UTF-16 that Windows' shells save. */
export const readFile = (file: Blob, how: "readAsText" | "readAsDataURL") =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader[how](file);
  });

export const base64Of = async (file: Blob) =>
  (await readFile(file, "readAsDataURL")).replace(/^[^,]*,?/, "");
