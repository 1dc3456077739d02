"""The road for people with few labels: what to label, the rest labelled, and a check."""
