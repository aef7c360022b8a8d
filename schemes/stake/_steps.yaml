# yaml-language-server: $schema=../schema.json
# Games that go on until the first of some hidden hazards. The multiplier after k safe steps is
# 0.98 * comb(tiles, k) / comb(tiles - hazards, k), to the nearest cent.
extends: stake/_generator
params:
  difficulty: {enum: [easy, medium, hard, expert]}
constants:
  hazards: {easy: 1, medium: 3, hard: 5, expert: 10}
steps:
  safe_steps: min(draw(range(tiles), hazards[difficulty]))
outcome: multipliers[difficulty][safe_steps]
result: {kind: prize}
# The calculator has shown 1.7 where the table says 1.69.
accept: abs(claim - outcome) <= 0.01
doubt:
  reason: the outcome is the best multiplier within reach, and this looks like what a player was paid who stopped earlier or lost
  when: claim == 0 or (claim < outcome and claim in multipliers[difficulty])
