// A zip file with no compression, as in PKWARE's APPNOTE.TXT, section 4.3.

const CRC_TABLE = Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});
const crc32 = (bytes) => ~bytes.reduce((crc, b) => CRC_TABLE[(crc ^ b) & 255] ^ (crc >>> 8), -1);
const u16 = (n) => [n & 255, (n >>> 8) & 255];
const u32 = (n) => [...u16(n), ...u16(n >>> 16)];
const VERSION = u16(20);
const UTF8_NAMES = u16(0x800);

function now() {
  const at = new Date();
  const time = (at.getHours() << 11) | (at.getMinutes() << 5) | (at.getSeconds() >> 1);
  const date = ((at.getFullYear() - 1980) << 9) | ((at.getMonth() + 1) << 5) | at.getDate();
  return [...u16(time), ...u16(date)];
}

/** `files` is a list of [path, Uint8Array]. */
export function zip(files) {
  const parts = [];
  const directory = [];
  let offset = 0;
  for (const [path, bytes] of files) {
    const name = new TextEncoder().encode(path);
    const size = u32(bytes.length);
    const facts = [VERSION, UTF8_NAMES, u16(0), now(), u32(crc32(bytes)), size, size];
    const shared = [...facts.flat(), ...u16(name.length), ...u16(0)];
    const header = Uint8Array.from([...u32(0x04034b50), ...shared, ...name]);
    const unused = Array(10).fill(0); // comment, disk and attributes
    directory.push(...u32(0x02014b50), ...VERSION, ...shared, ...unused, ...u32(offset), ...name);
    parts.push(header, bytes);
    offset += header.length + bytes.length;
  }
  const count = u16(files.length);
  const end = [u32(0x06054b50), u32(0), count, count, u32(directory.length), u32(offset), u16(0)];
  const tail = Uint8Array.from([...directory, ...end.flat()]);
  return new Blob([...parts, tail], { type: "application/zip" });
}
