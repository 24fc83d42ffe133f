"""The movement service: boards as graphs, and where a pawn can go on them."""
