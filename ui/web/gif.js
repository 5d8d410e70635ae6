// Writes canvases as the frames of a GIF that loops. Each frame has its own 256 colours.
const MOST_CODES = 4096;
const CLEAR = 256;
const word = (value) => [value & 255, value >> 8];
const ascii = (text) => new TextEncoder().encode(text);

export class Gif {
  constructor(width, height) {
    this.size = [...word(width), ...word(height)];
    this.bytes = [Uint8Array.of(...ascii("GIF89a"), ...this.size, 0x70, 0, 0, 0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, 0, 0, 0)];
  }

  // `pixels` is a canvas's RGBA data.
  add(pixels, seconds) {
    const { palette, indices } = quantise(pixels);
    const delay = [0x21, 0xf9, 4, 0, ...word(Math.max(2, Math.round(seconds * 100))), 0, 0];
    this.bytes.push(Uint8Array.of(...delay, 0x2c, 0, 0, 0, 0, ...this.size, 0x87), palette, Uint8Array.of(8));
    const packed = compress(indices);
    for (let at = 0; at < packed.length; at += 255) {
      const block = packed.slice(at, at + 255);
      this.bytes.push(Uint8Array.of(block.length, ...block));
    }
    this.bytes.push(Uint8Array.of(0));
  }

  get file() {
    return new Blob([...this.bytes, Uint8Array.of(0x3b)], { type: "image/gif" });
  }
}

// Colours fall into bins of 4 bits a channel. The fullest bins keep their mean, and the rest take the nearest.
function quantise(pixels) {
  const bins = new Map();
  const members = [];
  for (let at = 0; at < pixels.length; at += 4) {
    const key = ((pixels[at] >> 4) << 8) | (pixels[at + 1] & 0xf0) | (pixels[at + 2] >> 4);
    if (!bins.has(key)) bins.set(key, { count: 0, sums: [0, 0, 0] });
    const bin = bins.get(key);
    bin.count++;
    for (let channel = 0; channel < 3; channel++) bin.sums[channel] += pixels[at + channel];
    members.push(bin);
  }
  const ranked = [...bins.values()].sort((one, other) => other.count - one.count);
  const means = ranked.map(({ sums, count }) => sums.map((sum) => Math.round(sum / count)));
  const kept = means.slice(0, 256);
  ranked.forEach((bin, i) => {
    const distances = kept.map((colour) => Math.hypot(...colour.map((value, channel) => value - means[i][channel])));
    bin.index = distances.indexOf(Math.min(...distances));
  });
  const palette = new Uint8Array(3 * 256);
  palette.set(kept.flat());
  return { palette, indices: members.map((bin) => bin.index) };
}

// LZW, with codes that grow from 9 to 12 bits.
function compress(indices) {
  const bytes = [];
  const codes = new Map();
  let [width, held, heldBits] = [9, 0, 0];
  const write = (code) => {
    held |= code << heldBits;
    for (heldBits += width; heldBits >= 8; heldBits -= 8, held >>= 8) bytes.push(held & 255);
  };
  // Returns the number of the next new code, after making room for it.
  const writePrefix = (prefix) => {
    write(prefix);
    const next = CLEAR + 2 + codes.size;
    if (next === 1 << width && next < MOST_CODES) width++;
    return next;
  };
  write(CLEAR);
  let prefix = indices[0];
  for (let at = 1; at < indices.length; at++) {
    const key = (prefix << 8) | indices[at];
    if (codes.has(key)) {
      prefix = codes.get(key);
      continue;
    }
    const next = writePrefix(prefix);
    if (next < MOST_CODES) codes.set(key, next);
    else {
      write(CLEAR);
      codes.clear();
      width = 9;
    }
    prefix = indices[at];
  }
  writePrefix(prefix);
  write(CLEAR + 1);
  return heldBits ? [...bytes, held] : bytes;
}
