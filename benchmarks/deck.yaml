title: A whole deck, shuffled with Stake's generator
extends: stake/_cards
outcome: draw(deck, 52)
