"""Monte Carlo search: guess the hidden cards, play each move out, and compare the results.

guessing     random guesses at the cards of each other seat
likelihood   how well a guess at a seat's cards explains what that seat did
sampling     whole deals that fit one seat's view, drawn in proportion to that likelihood
rollouts     playing some moves out on the same sampled deals
values       the network's value for each move, and blending it with the rollouts' result
move_stats   counting what happened in each move's rollouts, for hints and the coach
"""
