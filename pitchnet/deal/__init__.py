"""The fair deal of one hand: commit, mask, deal, play, reveal, replay."""
