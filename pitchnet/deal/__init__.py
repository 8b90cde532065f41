"""The fair deal of one hand, in which no seat can see or choose another's cards. It does no I/O.

Each seat commits to a secret seed, and then shuffles and masks (re-encrypts) the deck in turn. To
deal a card, the other seats publish their shares of its decryption. After the hand every seat
reveals its seed, and each client audits the whole deal. docs/protocol.md has the mathematics.

bodies   the messages that a seat publishes during a deal
public   `Deal`: the deal as everyone sees it, and which message may come next
seed     `HandSecrets`: the key, the shuffle and the masks that follow from one seed
holder   `Holder`: one seat's private side, which opens its cards and makes its messages
audit    `Audit`: the replay from the revealed seeds, which names any cheat
group    the curve arithmetic
"""
