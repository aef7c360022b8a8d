# yaml-language-server: $schema=../schema.json
# No terminating hash is known for any era, and the eras do not share a chain.
extends: bustabit/_chain-v2
sources:
  - bcgame-project/verify crash.html and its history
  - bitcointalk.org topics 5256606 and 5416694
steps:
  # The rounding shows in results from about 600. If x rounds to 1, the result is undefined.
  x: round(fraction(52), digits=9)
