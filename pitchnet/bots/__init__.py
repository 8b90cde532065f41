"""The bots, the hints and the coach. A bot takes one seat's `View` and returns an action.

Only `neural/` imports numpy. The client's `bots` package loads the weights and runs these by name.

card_reading   what a careful player can deduce from a view
blunders       the moves that are never right, and their replacements
conventions    the moves that a person expects, among those that are about as good
moon           when a bot may shoot the moon
easy           the `easy` level, which plays by rules of thumb
neural/        the `normal` and `expert` levels, and the analysis behind hints and the coach
brain_choice   which file of weights plays under which rules
advice         `Hint` for the next move, and the coach's `Remark` and `MoveVerdict` on past ones
ideas/         the card player's idea that makes one move better than another
reasons        the sentence or two that explains a move
figures        every move's figures, in words
typed_hand     advice on a hand that is typed in at a real table
protocol       the lines of JSON that a bot program reads and writes
"""

from pitchnet.bots.advice import Hint, MoveVerdict, Remark

__all__ = ["Hint", "MoveVerdict", "Remark"]
