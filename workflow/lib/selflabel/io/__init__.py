"""Where data comes from: pictures, tables, label files, VisTex and the benchmark sets."""
