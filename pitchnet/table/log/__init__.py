"""The signed, public log of one game: its opening, its entries and the state that they give."""
