"""One module a figure, so that editing one reruns no other."""
