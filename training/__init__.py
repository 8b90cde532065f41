"""Trains the bots' networks by imitation and self-play. See docs/bots.md.

__main__    the command, and the loop over a recipe's stages
recipes     the stages by which each brain is trained
rule_sets   the rules that each brain's training hands are played under
batches     dealing and joining batches of simulated hands
examples    the decisions that a network learns from
imitation   examples of play by rule of thumb, for the casual style
selfplay    examples of what each option is worth, for the sharp style
habits      simulated players who follow random mixes of card-table maxims
learner     fitting one network to its examples
optimiser   the SOAP optimiser
kernel      a faster forward pass for self-play, in kernel.c
"""

import os

# One thread is the fastest for matrices this small, and makes a seeded run repeat itself.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
