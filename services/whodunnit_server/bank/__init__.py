"""The bank: prices, rewards and the books of Diamond City."""
