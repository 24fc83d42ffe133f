"""The contracts that servers and clients share: protobuf messages, and the views they add up to."""

__version__ = "0.1.0"
