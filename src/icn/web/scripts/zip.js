// Writes the ZIP file that an .icn bundle is. Browsers can deflate, but have nothing that writes the container.
"use strict";

/** Little-endian fields, each [bytes, value]. */
const packed = (...fields) => Uint8Array.from(fields.flatMap(([size, value]) => Array.from({ length: size }, (_, i) => value >>> (8 * i))));

async function zip(files) {
  const [members, directory] = [[], []];
  for (const [fileName, text] of Object.entries(files)) {
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
    const gzip = new Uint8Array(await new Response(stream).arrayBuffer());
    // gzip is a header of 10 bytes, the deflated data, its CRC-32 and its length: all that a ZIP entry needs.
    const [data, checksum, length] = [gzip.subarray(10, -8), gzip.subarray(-8, -4), gzip.subarray(-4)];
    const name = new TextEncoder().encode(fileName);
    const versionFlagsMethodTimeDate = packed([2, 20], [2, 0], [2, 8], [2, 0], [2, 33]);
    const entry = [versionFlagsMethodTimeDate, checksum, packed([4, data.length]), length, packed([2, name.length], [2, 0])];
    const offset = new Blob(members).size;
    members.push(packed([4, 0x04034b50]), ...entry, name, data);
    directory.push(packed([4, 0x02014b50], [2, 20]), ...entry, new Uint8Array(10), packed([4, offset]), name);
  }
  const count = Object.keys(files).length;
  const end = packed([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, new Blob(directory).size], [4, new Blob(members).size], [2, 0]);
  return new Blob([...members, ...directory, end], { type: "application/zip" });
}
