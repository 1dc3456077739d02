"""The experiments. They hold the hidden labels and return long tables."""
