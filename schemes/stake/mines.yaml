# yaml-language-server: $schema=../schema.json
title: Stake mines
extends: stake/_generator
evidence: live
params:
  mines: {type: integer, minimum: 1, maximum: 24, from: length}
outcome: sorted(draw(range(25), mines))
compare: unordered
