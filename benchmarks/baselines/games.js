// A plain loop on createHmac that computes each digest once and counts the results.
// Usage: node games.js plinko|mines|deck SERVER_SEED CLIENT_SEED ROUNDS. Prints the counts.
const { createHmac } = require("node:crypto");

const [game, serverSeed, clientSeed, rounds] = process.argv.slice(2);
const key = Buffer.from(serverSeed);
const counts = new Array(52).fill(0);

function fractions(nonce, count) {
  const found = [];
  for (let cursor = 0; found.length < count; cursor++) {
    const digest = createHmac("sha256", key).update(`${clientSeed}:${nonce}:${cursor}`).digest();
    for (let at = 0; at < 32 && found.length < count; at += 4) {
      found.push(digest.readUInt32BE(at) / 2 ** 32);
    }
  }
  return found;
}

function draw(nonce, size, count) {
  const left = [];
  for (let item = 0; item < size; item++) left.push(item);
  return fractions(nonce, count).map((x) => left.splice(Math.floor(x * left.length), 1)[0]);
}

const play = {
  plinko: (nonce) => counts[fractions(nonce, 16).reduce((slot, x) => slot + Math.floor(x * 2), 0)]++,
  mines: (nonce) => draw(nonce, 25, 3).forEach((tile) => counts[tile]++),
  deck: (nonce) => counts[draw(nonce, 52, 52)[51]]++,
}[game];

for (let nonce = 0, end = Number(rounds); nonce < end; nonce++) play(nonce);
console.log(JSON.stringify(counts));
