# yaml-language-server: $schema=../schema.json
extends: bcgame/_window
constants:
  deck: [
    AS, 4H, 7C, 10D, 2S, KC, 5H, 8C, JD, 3S, 6H, QD, 9C,
    AH, 4C, 7D, 10S, 2H, KD, 5C, 8D, JS, 3H, 6C, QS, 9D,
    AC, 4D, 7S, 10H, 2C, KS, 5D, 8S, JH, 3C, 6D, QH, 9S,
    AD, 4S, 7H, 10C, 2D, KH, 5S, 8H, JC, 3D, 6S, QC, 9H]
