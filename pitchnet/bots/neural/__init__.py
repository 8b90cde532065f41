"""The `normal` and `expert` levels. Importing anything in here imports numpy.

bits, hands    the rules again, for thousands of hands at once (tested against the engine)
stakes         what an outcome is worth, given the score
observe        what the seat on turn knows, as a network's input: auction_view and play_view,
               built from context, fields, traits, signs and discards
network        rates options
brain          the networks for one family of rules, and playing hands out with them
position       between the engine's terms and the simulator's
likelihood     how well a guess at a seat's cards explains what it did
beliefs        deals that fit what a seat has seen
search         rollouts over those deals
player         the moves of the two levels
evidence       what happened in each option's rollouts
adviser        hints, from that evidence
coach          mistakes, good moves and bad luck in a finished hand
"""
