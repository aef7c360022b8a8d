# yaml-language-server: $schema=../schema.json
# The win rule that the DiceBot program uses on the classic dice sites. A site whose rolls are not
# 0.00 to 99.99 sets the constants: its highest roll, the gap between two rolls, and the roll that
# stands for 100%.
constants: {top: 99.99, step: 0.01, scale: 100}
bet:
  params:
    edge: {type: number, minimum: 0, maximum: 1, default: 0.01, assumed: fixed, role: edge, unit: fraction, description: The house edge as a fraction.}
  requires: [target > 0 and target < top, step < 1 or target == floor(target)]
  wins: outcome > target if condition == "over" else outcome < target
  multiplier: (1 - edge) * scale / (top - target if condition == "over" else target)
  # Rounding may add a step to the chance, and cut 0.01 off the multiplier and a unit off the amount.
  doubt:
    reason: how the site rounds chances, multipliers and payouts is not known
    when: paid + unit > stake * ((1 - edge) * scale / (step + (top - target if condition == "over" else target)) - 0.01)
