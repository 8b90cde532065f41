"""The `normal` and `expert` levels, the hints and the coach. Every module here imports numpy.

Each entry of this map uses only those above it.

arrays       names for the types of numpy array
simulator/   the rules of Pitch again, for playing thousands of hands at once
inputs/      a seat's knowledge encoded as features for a network, and its options
network      a small neural network that gives each option a value
brain        the four networks for one family of rules, used as a policy that plays hands out
search/      sampling the hidden cards, and comparing moves by rollouts over those deals
player       the moves of `normal` and `expert`
adviser      hints: every move's figures, and the reason for the best one
coach        mistakes, good moves and bad luck in a finished hand
"""
