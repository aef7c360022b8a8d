# yaml-language-server: $schema=../schema.json
extends: bcgame/_generator
# The first 15 hex digits choose where in the digest 53 bits are read.
randint: floor(fraction(53, at=4 * (bits(60, at=0) % 47)) * n)
