"""The dealer: seeds, shuffles, deals and dice."""
