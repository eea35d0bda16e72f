/** A PDF of one page, drawn by `content`. Its font is `/F`. */
export function pdf(content, filter = "") {
  const font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>";
  const before = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R
  /Resources<</Font<</F ${font}>>>>>> endobj
4 0 obj <</Length ${content.length}${filter}>>\nstream\n`;
  const end = "\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF";
  return Buffer.concat([before, content, end].map((part) => Buffer.from(part)));
}
