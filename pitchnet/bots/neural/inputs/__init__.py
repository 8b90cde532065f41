"""What the seat on turn knows, encoded as a network's features, and the options that it has.

Every feature is one bit. The shipped weights depend on where each bit lies, so any change here
needs new weights, except for a new feature in a spare bit.

encoding        numbers as groups of bits, packed into 64-bit words
network_input   `NetworkInput`: the features and legal options of one decision in each hand
common          the features that both networks get: the rules, the score and the size of a bid
auction         the input for bidding and naming trump
shortlists      the few discards and called cards that are offered as options
traits          the roles that a card can have, such as "my lowest trump"
play            the input for calling a partner, discarding and playing a card
observe         the entry point, which picks `auction` or `play`
"""
