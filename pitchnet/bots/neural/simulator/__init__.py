"""The rules of Pitch in numpy, for playing thousands of hands at once.

Search and training both run on it, because the engine plays only one hand at a time. A test holds
the two against each other. Nothing here knows of networks.

bits      sets of cards as bit masks: the layout, and operations on arrays of masks
slots     which bit each card has once trump is known, and how the cards rank
tells     what each played card hints at, which a batch records for the networks
hands     `HandBatch`: the state of many hands, their legal moves, and the state after a move
scoring   the points, scores and winner of finished hands
payoffs   what a finished hand is worth to each side, which is what the bots maximise
convert   from the engine's views and actions to batches and moves, and back
"""
