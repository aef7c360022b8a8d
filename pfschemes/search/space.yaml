# What `identify` searches. docs/identify.md explains each key. Every list runs from the commonest
# to the rarest, and that order decides between candidates that fit the bets equally well.

algorithms: [sha256, sha512, sha1, sha384, md5]
separators: [":", "-", "", "_", ",", ".", "|"]
server_seed: ["{server_seed}", "{server_seed|unhex}"]
client_seed: ["{client_seed}", "{client_seed|unhex}"]
nonce: ["{nonce}", "{nonce|plus1}", "{nonce|minus1}"]
cursor: ["{cursor}", "1"]

# "key / message" for an HMAC; a message alone for a plain hash.
layouts:
  - server_seed / client_seed nonce
  - server_seed / client_seed nonce cursor
  - server_seed client_seed nonce
  - client_seed nonce / server_seed
  - server_seed / client_seed
  - client_seed / server_seed
  - server_seed client_seed
  - client_seed nonce cursor / server_seed
  - nonce server_seed nonce / nonce client_seed nonce
  - nonce client_seed nonce / nonce server_seed nonce
  - server_seed /
# These inputs in every order, hashed together or split between key and message.
orders:
  - server_seed client_seed nonce
  - server_seed client_seed nonce cursor
  - server_seed client_seed
  - server_seed client_seed cursor
  - server_seed nonce
  - server_seed

# Tried first, in place of the lists above.
common:
  algorithms: [sha256, sha512]
  client_seed: ["{client_seed}"]
  nonce: ["{nonce}"]
  cursor: ["{cursor}"]

# Tried last, together with the lists above.
rare:
  algorithms: [sha224, sha3_256, sha3_512]
  separators: [" ", "/", ";", "+", "#"]
  # In the named layouts, the last gap may have one of these in place of the separator.
  last_separators: [":", "-", "", "_"]
  nonce: ["{nonce|plus1|plus1}", "{nonce|minus1|minus1}"]

# A roll is one of n whole numbers from 0. The site shows (first + roll) / per.
ranges:
  - {n: 10000, per: 100}
  - {n: 10001, per: 100}
  - {n: 37}
  - {n: 15}
  - {n: 100}
  - {n: 38}
  - {n: 1000000, per: 10000}
  - {n: 10000}
  - {n: 10001}
  - {n: 100, first: 1}
  - {n: 101}
  - {n: 6, first: 1}
  - {n: 2}
  - {n: 100000, per: 1000}
  - {n: 100000}
  - {n: 1000000}
  - {n: 100000, first: 1}
  - {n: 10000, first: 1}
  - {n: 10000, first: 1, per: 100}
  - {n: 1000000, first: 1}
  - {n: 65536}
  - {n: 1000}
  - {n: 1000, per: 10}
  - {n: 1001, per: 10}
  - {n: 1001}
  - {n: 1000, first: 1}
  - {n: 100001, per: 1000}
  - {n: 1000001, per: 10000}
  - {n: 100001}
  - {n: 1000001}
  - {n: 9999, per: 100}
  - {n: 10000, per: 10000}
  - {n: 1000000, per: 1000000}
  - {n: 100000000, per: 1000000}
  - {n: 100000000}
  - {n: 6}
  - {n: 10}
  - {n: 10, first: 1}
  - {n: 2, first: 1}
  - {n: 20}
  - {n: 20, first: 1}
  - {n: 25}
  - {n: 30}
  - {n: 36}
  - {n: 36, first: 1}
  - {n: 37, first: 1}
  - {n: 40}
  - {n: 50}
  - {n: 52}
  - {n: 54}
  - {n: 256}

# `like` is a quicker formula that nearly always agrees, for the first pass: here, one that
# spares it integers of more than 63 bits.
rolls:
  - roll: floor(fraction($wide) * $n)
  - roll: bits(20, below=10**6) % $n
    when: 10**6 % $n == 0
  - roll: bits($wide) % $n
  - roll: bits($narrow) % $n
    when: $n <= 2**$narrow
  - roll: bits($wide, below=2**$wide // $n * $n) % $n
  - roll: bits($narrow, below=2**$narrow // $n * $n) % $n
    when: $n <= 2**$narrow
  - roll: floor(fraction($narrow) * $n)
    when: $n <= 2**$narrow
  - roll: round(bits($wide) / (2**$wide - 1) * ($n - 1))
  - roll: bits(20, below=10**6) % $n
    when: 10**6 % $n > 0 and $n < 10**6
  - roll: bits($long) % $n
    like: sum([bits(32) * (2**($long - 32 - 32 * i) % $n) for i in range($long // 32)]) % $n
  - roll: bits($long, below=2**$long // $n * $n) % $n
    like: sum([bits(32) * (2**($long - 32 - 32 * i) % $n) for i in range($long // 32)]) % $n
  - roll: bits($digest_bits) % $n
    like: sum([bits(32) * (2**($digest_bits - 32 - 32 * i) % $n) for i in range($digest_bits // 32)]) % $n
  - roll: $scan % $n
    when: 10**6 % $n == 0
  - roll: bits($narrow, below=$n)
    when: 2**$narrow // $n == 2
  - roll: round(bits($narrow) / (2**$narrow - 1) * ($n - 1))
    when: $n <= 2**$narrow
  - roll: floor(bits($narrow) / (2**$narrow - 1) * $n)
    when: $n <= 2**$narrow
  - roll: bits(20, below=10**6) * $n // 10**6
    when: $n < 10**6
  - roll: bits(32, at=$digest_bits - 32) % $n
  # A window of the digest whose place the digest itself picks.
  - roll: floor(fraction(53, at=4 * (bits(60, at=0) % 47)) * $n)
    when: $digest_bits >= 256
  # JavaScript rounds a long number to a double before it takes the remainder.
  - roll: float(bits($digest_bits)) % $n
    like: float(bits(62)) * 2**($digest_bits - 62) % $n
    when: $n in [15, 37]

# A multiplier is a draw (h, from 0 to size - 1), a curve (value) and an ending. A curve may name
# the draw or the ending that it usually comes with.
draws:
  - {h: bits($bits), size: 2**$bits}
  - {h: floor(fraction() * 10**8), size: 10**8}
  - {h: "bits(32, below=42 * 10**8) % 10**8", size: 10**8}
  - {h: bits(32) % 10**8, size: 10**8}
  - {h: "bits(20, below=10**6)", size: 10**6}
  - {h: bits(32) % 10**6, size: 10**6}
curves:
  - value: $cut((1 - $edge) / (1 - h / $size), $places)
  - value: $cut($size / (h + 1) * (1 - $edge), $places)
    draw: bits(32)
  # It has no edge at 1.00 but for its instant bust.
  - value: floor((100 * $size - h) / ($size - h)) / 100
    ending: 0 if bits($digest_bits, at=0) % 101 == 0 else value
  - value: $cut((1 - $edge) / (h / $size), $places)
    draw: bits(32)
  - value: $cut(($size - h * $edge) / ($size - h), $places)
endings:
  - max(1, value)
  - value
  - $bust if bits($digest_bits, at=0) % $one_in == 0 else max(1, value)
  - $bust if bits($bust_bits, at=0) % $one_in == 0 else max(1, value)
  - min($cap, max(1, value))
  - max(1.01, value)

choices:
  wide: [32, 52, 40, 48, 60, 28, 56, 53, 36]
  narrow: [20, 16, 24, 8, 12]
  long: [64, 128]
  scan:
    - bits(21, below=10**6)
    - bits(24, below=10**7)
    - bits(24, below=16 * 10**6)
    - bits(32, below=4 * 10**9)
  bits: [52, 32, 24, 48, 40, 28, 20, 16]
  edge: [0.01, 0.02, 0.04, 0.03, 0.05, 0, 0.005, 0.015, 0.025, 0.001, 0.035, 0.045, 0.008, 0.019, 0.06, 0.07, 0.08, 0.1]
  cut: [floor, round]
  bust: [1, 0]
  one_in: [101, 33, 25, 20, 100, 50, 15, 40, 30, 51, 10]
  bust_bits: [52, 32]
  cap: [1000000, 10000, 1000]
