// Reads an invite: docs/protocol.md, "Invites".

const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

export function readInvite(text: string): { address: string; table: string; pin: string } | undefined {
  const letters = text.toUpperCase().replace(/[\s-]/g, "").replace(/O/g, "0").replace(/[IL]/g, "1");
  const digits = [...letters].map((letter) => ALPHABET.indexOf(letter));
  if (![32, 52].includes(digits.length) || digits.includes(-1)) return undefined;
  const bits = digits.map((digit) => digit.toString(2).padStart(5, "0")).join("");
  const bytes = Buffer.from(bits.match(/.{8}/g)!.map((byte) => parseInt(byte, 2)));
  if (crc(bytes.subarray(0, -2)) !== bytes.readUInt16BE(bytes.length - 2)) return undefined;

  const [ip, rest] = [bytes.subarray(0, -16), bytes.subarray(-16)];
  const host = ip.length === 4 ? ip.join(".") : new URL(`tcp://[${ip.toString("hex").match(/.{4}/g)!.join(":")}]`).host;
  return {
    address: `${host}:${rest.readUInt16BE(0)}`,
    table: `${rest.readUInt16BE(2)}`,
    pin: rest.toString("hex", 4, 14),
  };
}

function crc(bytes: Buffer): number {
  let sum = 0xffff;
  for (const byte of bytes) {
    sum ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) sum = ((sum << 1) ^ (sum & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  return sum;
}
